"""Jobs that pass on a laptop, and what strict mode makes of them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.jobs_support import each_launcher, parts, write_job

STRICT = "-D minihadoop.strict=true"
DRIVER_STATE = """
from minihadoop import *
word = "unset"
class M(Mapper):
    def map(self, key, line, context): context.write(word)
def main(args):
    global word
    word = "set"
    Job(inputs="in", output=args[0], mapper=M).run()
if __name__ == "__main__":
    main(["out"])
"""


@each_launcher
def test_tasks_see_what_the_driver_set_unless_strict(mh, how):
    Path("in").write_text("a\n")
    Path("job.py").write_text(DRIVER_STATE)
    mh(f"jar job.py {how} loose")
    mh(f"jar job.py {how} {STRICT} strict")
    assert (parts("loose"), parts("strict")) == ("set\n", "unset\n")


def test_a_script_is_imported_afresh_too():
    Path("in").write_text("a\n")
    Path("job.py").write_text(DRIVER_STATE)
    Path("core-site.yaml").write_text("fs.defaultFS: local\nminihadoop.strict: true")
    subprocess.run([sys.executable, "job.py"], env={**os.environ, "HADOOP_CONF_DIR": "."}, check=True)
    assert parts("out") == "unset\n"


@pytest.mark.parametrize(("options", "code"), [("", 0), (STRICT, 1), (f"{STRICT} -files words", 0)])
def test_a_file_that_was_not_shipped_is_missing(mh, options, code):
    Path("in").write_text("a\n")
    Path("words").touch()
    write_job("class M(Mapper):\n def setup(self, context): open('words').close()", "mapper=M")
    result = mh(f"jar job.py -fs local {options} in out", code=code)
    assert ("FileNotFoundError" in result.stderr) == bool(code)


def test_small_files_are_split_and_values_shuffled_by_a_seed(mh):
    lines = [str(number) for number in range(30)]
    Path("in").write_text("\n".join(lines))
    write_job("class M(Mapper):\n def map(self, key, line, context): context.write(None, line)", "mapper=M")
    assert "number of splits:3" in mh(f"jar job.py -fs local {STRICT} in one").stderr
    mh(f"jar job.py -fs local {STRICT} in two")
    assert parts("one") == parts("two")
    assert parts("one").split() != lines == sorted(parts("one").split(), key=int)
