"""The package works away from its checkout."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support import PROJECT, missing


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_examples(source):
    def pip(*args):
        subprocess.run([sys.executable, "-m", "pip", "--quiet", *map(str, args)], check=True)

    if source == "wheel":
        pip("wheel", "--no-deps", "-w", "dist", PROJECT)
    elif not (PROJECT / ".git").exists():
        missing("a git checkout")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    wanted = next(Path("dist").iterdir()) if source == "wheel" else f"git+file://{PROJECT}"
    pip("--python", "env/bin/python", "install", "--no-deps", wanted)
    # Borrow the dependencies. A path in a .pth file does not bring along the checkout's own .pth.
    next(Path("env/lib").glob("*/site-packages")).joinpath("borrowed.pth").write_text(
        sysconfig.get_path("purelib")
    )
    Path("in").write_text("b a b\n")
    for command in ("fs -put in", "jar examples wordcount in out", "fs -get out"):
        subprocess.run(["env/bin/minihadoop", *command.split()], check=True)
    assert Path("out/part-r-00000").read_text() == "a\t1\nb\t2\n"
