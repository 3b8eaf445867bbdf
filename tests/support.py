"""What tests of every layer share."""

import os
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parent.parent
BIN = Path(sys.executable).parent
SHARED = PROJECT.parent / "shared"
REFERENCE = SHARED / "reference" / "hadoop"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the reference material in ../shared")


def missing(what):
    """Skip for want of a system program or a large package. CI installs them all, so there it fails."""
    if os.environ.get("REQUIRE_ALL_TESTS"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}")


def need_program(name):
    return shutil.which(name) or missing(f"the program {name}")


def wait_for(condition, seconds=30):
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s"
        time.sleep(0.02)
    return value


class Command:
    """Runs `minihadoop`. A single string is split as a shell would split it."""

    def __init__(self):
        self._started = []

    def __call__(self, *args, code=0, input=None, env=None, text=True):
        """Run to the end and check the exit code, unless `code` is None."""
        result = subprocess.run(
            self._argv(args),
            input=input or ("" if text else b""),
            env={**os.environ, **(env or {})},
            capture_output=True,
            text=text,
            errors="surrogateescape" if text else None,
            timeout=300,
        )
        assert code in (None, result.returncode), f"exit {result.returncode}\n{result.stdout}{result.stderr}"
        return result

    def start(self, *args, env=None, **popen):
        """Start in the background. The process is killed when the test ends."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **popen}
        self._started.append(subprocess.Popen(self._argv(args), env={**os.environ, **(env or {})}, **options))
        return self._started[-1]

    def stop_all(self):
        for process in self._started:
            process.kill()
            process.wait()

    @staticmethod
    def _argv(args):
        return [str(BIN / "minihadoop"), *(shlex.split(args[0]) if len(args) == 1 else map(str, args))]
