"""The pytest plug-in. Every pytest run on the machine loads it, so it imports nothing of ours until used."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from minihadoop.job.files import Files


@pytest.fixture
def minihdfs(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Files:
    """minihadoop's file system on an empty, private store, which the test's jobs and commands use too."""
    from minihadoop.job.files import filesystem

    for name in [name for name in os.environ if name.startswith(("HADOOP_", "MINIHADOOP_"))]:
        monkeypatch.delenv(name)
    home = tmp_path_factory.mktemp("minihadoop")
    (home / "etc").mkdir()
    monkeypatch.setenv("MINIHADOOP_HOME", str(home))
    monkeypatch.setenv("MINIHADOOP_CONF_DIR", str(home / "etc"))  # or the shims would read their own
    return filesystem()
