import os
import shutil
import stat
from pathlib import Path

import pytest

from tests.cluster.running import free_ports
from tests.support import PROJECT


def test_init_makes_three_private_folders_that_can_be_moved(mh):
    assert "minihadoop cluster worker cluster/worker" in mh("cluster init Lab7.example").stdout
    assert sorted(os.listdir("cluster")) == ["client", "head", "worker"]
    assert {stat.S_IMODE(each.stat().st_mode) for each in Path("cluster").rglob("*")} == {0o600, 0o700}
    assert len({each.read_bytes() for each in Path("cluster").glob("*/key.pem")}) == 3
    shutil.move("cluster/client", "my lab")
    for name, value in {
        "minihadoop.dask.scheduler": "tls://lab7.example:8786",
        "minihadoop.dask.tls.key.file": f"{Path.cwd()}/my lab/key.pem",
        "fs.defaultFS": "swebhdfs://lab7.example:9871",
    }.items():
        assert mh("--config", "my lab", "getconf", "-confKey", name).stdout == value + "\n"


def test_the_sample_folder_has_the_settings_that_init_writes(mh):
    mh("cluster init head")
    sample, made = (
        mh("--config", folder, "conf").stdout.replace(str(folder), "").split()
        for folder in (PROJECT / "etc/cluster", Path.cwd() / "cluster/client")
    )
    assert "tls://head:8786" in sample and sample == made


def test_init_never_replaces_keys(mh):
    mh("cluster init 10.0.0.1")
    key = Path("cluster/head/key.pem").read_bytes()
    assert "cluster/head already exists" in mh("cluster init 10.0.0.1", code=1).stderr
    assert Path("cluster/head/key.pem").read_bytes() == key


@pytest.mark.parametrize("head", ["0.0.0.0", "tls://head:8786", "head\nfs.defaultFS: x", ""])
def test_init_refuses_what_is_not_a_host(mh, head):
    assert "is not one" in mh("cluster", "init", head, code=255).stderr
    assert os.listdir() == []


@pytest.mark.parametrize(
    ("command", "scheduler", "reason"),
    [
        ("status", "", "minihadoop.dask.scheduler is not set"),
        ("status", "http://127.0.0.1:{port}", "must be tls://HOST:PORT or tcp://HOST:PORT"),
        (
            "status",
            "127.0.0.1:{port}",
            "Cannot reach the scheduler at tcp://127.0.0.1:{port}: Connection refused",
        ),
        ("head", "tcp://127.0.0.1:{port}", "whoever reaches the port could run any code"),
        ("worker", "tcp://127.0.0.1:{port}", "whoever reaches the port could run any code"),
    ],
)
def test_a_scheduler_that_will_not_do_is_named(mh, command, scheduler, reason):
    [port] = free_ports(1)
    Path("mapred-site.yaml").write_text(f"minihadoop.dask.scheduler: {scheduler.format(port=port)}")
    assert reason.format(port=port) in mh("cluster", command, ".", code=1).stderr


def test_a_missing_key_is_named(mh):
    mh("cluster init localhost")
    os.remove("cluster/worker/key.pem")
    errors = mh("cluster worker cluster/worker", code=1).stderr
    assert "cluster/worker/key.pem" in errors and "No such file" in errors


def test_a_head_refuses_the_folder_of_a_client(mh):
    mh("cluster init localhost --port {} --files-port {}".format(*free_ports(2)))
    assert "The head needs the folder head/." in mh("cluster head cluster/client", code=1).stderr


def test_a_head_that_is_not_at_its_address_says_so(mh):
    mh("cluster init 127.0.0.2 --port {} --files-port {}".format(*free_ports(2)))
    head = mh.start("cluster head cluster/head --host 127.0.0.1")
    assert "Is this machine 127.0.0.2? Cannot reach the scheduler" in head.stderr.readline()
    head.terminate()
    assert head.wait(30) == 0


def test_the_token_of_a_cluster_stops_with_its_head(mh, private_home):
    mh("cluster init 127.0.0.1 --port {} --files-port {}".format(*free_ports(2)))
    head, token = mh.start("cluster head cluster/head"), Path("cluster/client/token").read_text().strip()
    assert any("Scheduling" in line for line in head.stdout)
    assert token in (private_home / "server/token").read_text()
    head.terminate()
    assert head.wait(30) == 0
    assert token not in (private_home / "server/token").read_text()
