import subprocess
import sys
from pathlib import Path

import pytest


def test_a_new_job_passes_its_tests_and_runs_as_the_message_says(mh, private_home):
    message = mh("new word-stats").stdout
    steps = "\n".join(line for line in message.splitlines() if line.startswith("    "))
    result = subprocess.run(["sh", "-ec", steps], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "5 passed" in result.stdout
    assert result.stdout.endswith("a\t1\nbird\t1\ncat\t1\ndog\t2\nsaw\t2\nthe\t3\n")
    assert mh("fs -ls").stdout == ""  # the fixture kept the tests out of the user's store


@pytest.mark.parametrize(
    ("name", "cause"),
    [("1st", "a letter first"), ("class", "cannot name"), ("csv", "my_csv"), ("numpy", "my_numpy")],
)
def test_a_name_that_its_tests_could_not_import_is_refused(mh, name, cause):
    assert cause in mh("new", name, code=255).stderr
    assert not Path(name).exists()


def test_a_folder_with_files_is_left_alone(mh):
    Path("mine").mkdir()
    Path("mine/mine.py").write_text("my work")
    assert "already exists" in mh("new mine", code=1).stderr
    assert Path("mine/mine.py").read_text() == "my work"


def test_the_plug_in_loads_nothing_else_into_other_projects():
    Path("test_other.py").write_text(
        "import sys\n"
        "def test():\n"
        "    ours = {name for name in sys.modules if name.startswith('minihadoop')}\n"
        "    assert ours == {'minihadoop', 'minihadoop.testing_fixture'}\n"
    )
    subprocess.run([sys.executable, "-m", "pytest", "-q"], check=True)
