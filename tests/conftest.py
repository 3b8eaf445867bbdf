"""Every test gets a private home and working folder, and can run the real command."""

import os
import signal

import pytest

from tests.support import BIN, Command

# A shell's `&` ignores Ctrl-C and nohup ignores hang-ups. The commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("HADOOP_", "MINIHADOOP_")):
            monkeypatch.delenv(name)
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("MINIHADOOP_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    return tmp_path / "home"


@pytest.fixture
def mh():
    command = Command()
    yield command
    command.stop_all()
