"""The local files that imports write and exports read."""

from pathlib import Path


def parts(folder):
    return [path.read_bytes().decode() for path in sorted(Path(folder).glob("part-*"))]


def text(folder):
    return "".join(parts(folder))


def ids(folder):
    return sorted(int(line.partition(",")[0]) for line in text(folder).splitlines())


def names(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def write(path, content):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(content.encode() if isinstance(content, str) else content)
