"""A cluster started with Dask's own commands and defaults, and a folder that all of it shares."""

import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from minihadoop.core.version import __version__
from tests.cluster.running import JOBS, attempts_at_the_gate, free_ports, newest_job, with_another_dask
from tests.support import BIN, wait_for

PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def dask(folder, *words, ready, env=None):
    log = folder / f"dask-{os.urandom(4).hex()}.log"
    with open(log, "w") as file:
        environment = {**os.environ, "TMPDIR": str(folder), **(env or {})}
        process = subprocess.Popen([BIN / "dask", *words, *PRIVATE], cwd=folder, env=environment, stderr=file)
    try:
        wait_for(lambda: ready in log.read_text(), 90)
        yield process
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    """It cannot import minihadoop."""
    folder, [port] = tmp_path_factory.mktemp("scheduler"), free_ports(1)
    (folder / "minihadoop.py").write_text("raise ImportError('not on the scheduler')")
    with dask(
        folder, "scheduler", "--port", str(port), ready="Scheduler at", env={"PYTHONPATH": str(folder)}
    ):
        yield f"tcp://127.0.0.1:{port}"


@pytest.fixture
def worker(scheduler, tmp_path, private_home):
    (private_home / "etc").mkdir(parents=True)
    (private_home / "etc" / "mapred-site.yaml").write_text(
        f"fs.defaultFS: file:///\nmapreduce.framework.name: dask\nminihadoop.dask.scheduler: {scheduler}\n"
        f"yarn.app.mapreduce.am.staging-dir: {tmp_path}/staging\n"
    )
    Path("in").write_text("a b a\n")
    return lambda *words, env=None: dask(
        tmp_path, "worker", scheduler, "--nthreads", "1", *words, ready="Registered to", env=env
    )


def test_a_job_waits_for_its_first_worker(mh, worker, tmp_path):
    job = mh.start("jar examples wordcount in out")
    assert any("Waiting for a worker to join" in line for line in job.stderr)
    with worker():  # under a nanny, as Dask has it
        assert job.wait(60) == 0
    assert Path("out/part-r-00000").read_text() == "a\t2\nb\t1\n"
    assert os.listdir(tmp_path / "staging") == []


def test_a_task_that_dask_moves_to_another_worker_becomes_a_new_attempt(mh, worker):
    with worker("--no-nanny") as first:
        job = mh.start(f"jar {JOBS}/gated.py -D gate={Path.cwd()}/gate map in out")
        attempts_at_the_gate(1)
        with worker("--no-nanny"):
            first.kill()
            Path("gate").touch()
            assert job.wait(60) == 0
    assert [each.state for each in newest_job().attempts() if each.kind == "m"] == ["KILLED", "SUCCEEDED"]
    assert newest_job().record().counters["Gated"]["map"] == 1


def test_a_retry_goes_back_to_the_same_worker_when_the_others_have_left(mh, worker):
    Path("job.py").write_text("""\
import os, time
from minihadoop import Job, Mapper
class FailsOnce(Mapper):
    def map(self, offset, line, context):
        context.set_status("at the gate")
        while not os.path.exists(context.conf["gate"]):
            time.sleep(0.05)
        assert not context.conf["mapreduce.task.attempt.id"].endswith("_0")
def main(args):
    Job(inputs="in", output="out", mapper=FailsOnce, reducers=0).run()
""")
    with worker("--no-nanny"):
        job = mh.start(f"jar job.py -D gate={Path.cwd()}/gate")
        attempts_at_the_gate(1)
        with worker("--no-nanny") as other:
            other.send_signal(signal.SIGSTOP)
            time.sleep(1.5)  # for the job to hear of it
            Path("gate").touch()
            wait_for(lambda: any(each.id.endswith("_1") for each in newest_job().attempts()))
            other.kill()
            assert job.wait(60) == 0


def test_a_job_of_side_effects_with_one_try_is_never_repeated(mh, worker):
    Path("job.py").write_text("""\
import time
from minihadoop import Job, Mapper
class Pays(Mapper):
    def map(self, offset, line, context):
        with open(context.conf["ledger"], "a") as ledger:
            ledger.write("paid")
        context.set_status("at the gate")
        time.sleep(600)
def main(args):
    Job(inputs="in", mapper=Pays, reducers=0, conf={"mapreduce.map.maxattempts": 1}).run()
""")
    with worker("--no-nanny") as first:
        job = mh.start(f"jar job.py -D ledger={Path.cwd()}/ledger")
        attempts_at_the_gate(1)
        with worker("--no-nanny"):
            first.kill()
            assert job.wait(60) == 1
    assert "It may have done its work, so it is not repeated." in job.stderr.read()
    assert Path("ledger").read_text() == "paid"


def test_another_version_on_a_worker_is_named_before_the_job_starts(mh, worker, tmp_path):
    (tmp_path / "old/minihadoop-0.0.1.dist-info").mkdir(parents=True)
    (tmp_path / "old/minihadoop-0.0.1.dist-info/METADATA").write_text("Name: minihadoop\nVersion: 0.0.1\n")
    (tmp_path / "old/minihadoop.py").write_text("__version__ = '0.0.1'")
    with worker("--no-nanny", env={"PYTHONPATH": str(tmp_path / "old")}):
        errors = mh("jar examples wordcount in out", code=1).stderr
    assert re.fullmatch(
        rf"minihadoop: The worker tcp://\S+ has minihadoop 0\.0\.1, "
        rf"but this machine has minihadoop {__version__}\. Install the same on both\.\n",
        errors,
    )


def test_another_dask_on_the_scheduler_is_named_before_the_job_starts(mh, scheduler, worker):
    errors = mh("jar examples wordcount in out", code=1, env=with_another_dask()).stderr
    assert errors.startswith(f"minihadoop: The scheduler at {scheduler} has distributed 20")
