"""`minihadoop new`: copy a folder of templates, with the job's name in place of NAME and @NAME@."""

import sys
from importlib.util import find_spec
from keyword import iskeyword
from pathlib import Path
from shlex import quote
from typing import Annotated

from typer import Argument

from minihadoop.cli.typer_command import run_typer
from minihadoop.core.errors import MinihadoopError, UsageError

_TEMPLATES = Path(__file__).parent / "templates"
_TAKEN = {*sys.stdlib_module_names, "conftest", "test"}


def run(args: list[str]) -> int:
    return run_typer("new", new, args)


def new(
    name: Annotated[str, Argument(metavar="NAME", help="The folder to make. It names the job too.")],
) -> None:
    """Start a job with its tests and sample input."""
    folder = Path(name)
    module = _module_name(folder.resolve().name)
    _copy_templates("python", folder, module)
    tests = "pytest" if find_spec("pytest") else f"{quote(sys.executable)} -m pip install pytest && pytest"
    print(f"""\
Made {folder / module}.py, its tests and sample input. Next:

    cd {quote(str(folder))}
    {tests}
    minihadoop jar {module}.py -fs local input output
    cat output/part-r-00000""")


def _module_name(name: str) -> str:
    module = name.removesuffix(".py").replace("-", "_").replace(" ", "_")
    if not module.isidentifier() or iskeyword(module):
        raise UsageError(
            f"{name!r} cannot name a Python module. Use letters, digits, _ and -, a letter first."
        )
    installed = find_spec(module) if module not in _TAKEN and module not in sys.modules else None
    if module in _TAKEN or module in sys.modules or (installed and installed.origin):
        raise UsageError(f"{module} is already the name of a Python module. Try: minihadoop new my_{module}")
    return module


def _copy_templates(kind: str, folder: Path, name: str) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise MinihadoopError(f"{folder} already exists. Choose another name, or an empty folder.")
    for template in (_TEMPLATES / kind).rglob("*.template"):
        target = folder / str(template.relative_to(_TEMPLATES / kind).with_suffix("")).replace("NAME", name)
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(template.read_text("utf-8").replace("@NAME@", name), "utf-8")
