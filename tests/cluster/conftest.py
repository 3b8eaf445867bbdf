import os

import pytest


@pytest.fixture
def as_client(cluster, private_home, monkeypatch):
    """Tests share a cluster, so each is a user of its own there."""
    monkeypatch.setenv("MINIHADOOP_CONF_DIR", str(cluster.client))
    monkeypatch.setenv("HADOOP_USER_NAME", f"user{os.urandom(4).hex()}")
