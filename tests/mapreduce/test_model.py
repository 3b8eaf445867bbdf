"""However a job is cut up and run, it gives what a ten-line model gives."""

from pathlib import Path
from random import Random

import pytest

from tests.jobs_support import parts

KEYS = {
    "text": "word",
    "bytes": "word.encode()",
    "number": "len(word) - 3 if len(word) % 2 else len(word) / 2",
    "tuple": "(word[:1], len(word))",
}
JOB = """
from minihadoop import *
class M(Mapper):
    def map(self, offset, line, context):
        for word in line.split():
            context.write(%s, [offset])
class R(Reducer):
    def reduce(self, key, values, context):
        context.write(key, [offset for value in values for offset in value])
def main(args):
    Job(inputs="in", output="out", mapper=M, reducer=R, combiner=%s).run()
"""


def model(data, key_of):
    groups, offset = {}, 0
    for line in data.splitlines(keepends=True):
        for word in line.decode().split():
            groups.setdefault(eval(key_of, {"word": word}), []).append(offset)
        offset += len(line)
    for key in sorted(groups):
        fields = key if isinstance(key, tuple) else [key.decode() if isinstance(key, bytes) else key]
        yield "\t".join(map(str, [*fields, *groups[key]]))


@pytest.mark.parametrize("seed", range(24))
def test_output_equals_the_models(mh, seed):
    random = Random(seed)
    large = seed % 3 == 0  # enough for the NumPy sort
    words = ["".join(random.choices("abé𝄞", k=random.randint(1, 12))) for _ in range(3000 if large else 40)]
    lines = (" ".join(random.choices(words, k=random.randrange(20))) for _ in range(7000 if large else 150))
    data = "".join(line + random.choice(["\n", "\r\n", " \r"]) for line in lines).encode()
    key_of = list(KEYS.values())[seed % 4]
    Path("in").write_bytes(data)
    Path("job.py").write_text(JOB % (key_of, random.choice(["R", "None"])))
    reducers = random.choice([1, 1, 2, 5])
    settings = {
        "mapreduce.framework.name": random.choice(["local", "pseudo"]),
        "mapreduce.job.reduces": reducers,
        "mapreduce.task.io.sort.mb": random.choice([100, 12] if large else [100, 0.02, 0.002]),
        "mapreduce.input.fileinputformat.split.maxsize": len(data) // random.randint(1, 2 if large else 9),
    }
    mh("fs", f"-Ddfs.blocksize={len(data) // random.randint(1, 2 if large else 12)}", "-put", "in")
    mh("jar", "job.py", *(f"-D{name}={value}" for name, value in settings.items()))
    mh("fs -get out")
    expected = list(model(data, key_of))
    place = {line: number for number, line in enumerate(expected)}
    assert sorted(parts("out").splitlines(), key=place.get) == expected
    for part in Path("out").glob("part-*"):
        assert (found := part.read_text().splitlines()) == sorted(found, key=place.get)
    assert len(list(Path("out").glob("part-r-*"))) == reducers
