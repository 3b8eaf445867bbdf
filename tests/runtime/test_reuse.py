"""A job with many tiny tasks uses its workers again, but never so that it shows."""

from pathlib import Path

import pytest

from tests.jobs_support import ON_DISK, last_job, parts, write_job

TASKS = 20
pytestmark = pytest.mark.parametrize("start", ["auto", "spawn"])


def run(mh, start, code):
    Path("in").write_text("".join(f"{number}\n" for number in range(TASKS)))
    write_job(code, "mapper=M, input_format='nline'")
    mh(f"jar job.py {ON_DISK} -D minihadoop.task.start={start} -D minihadoop.task.slots=2 in out")
    return parts("out").split()


def test_tasks_share_processes_but_not_logs(mh, start):
    pids = run(
        mh,
        start,
        "class M(Mapper):\n def map(self, k, line, context): print(line); context.write(os.getpid())",
    )
    assert len(set(pids)) < TASKS / 2
    job = last_job()
    logs = [Path(job.log_path(each.id, "stdout")).read_text() for each in job.attempts() if each.kind == "m"]
    assert sorted(map(int, logs)) == list(range(TASKS))


@pytest.mark.parametrize("seen", ["self.seen", "SEEN", "helper.seen", "__import__('lazy').seen"])
def test_state_kept_outside_the_instance_starts_fresh(mh, start, seen):
    for name in ("helper.py", "lazy.py"):
        Path(name).write_text("seen = []")
    code = f"""
    import helper
    SEEN = []
    class M(Mapper):
        seen = []
        def map(self, key, line, context):
            {seen}.append(line)
            context.write(len({seen}))
    """
    assert run(mh, start, code) == ["1"] * TASKS
