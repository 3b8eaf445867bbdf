"""The life of an attempt's own process."""

from __future__ import annotations

import fcntl
import os
import pickle
import select
import signal
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, NoReturn

from minihadoop.core.errors import MinihadoopError
from minihadoop.core.tracebacks import explain
from minihadoop.mapreduce.context import TaskState
from minihadoop.mapreduce.plan import Plan
from minihadoop.runtime.launcher import Event, Outcome, Progress
from minihadoop.runtime.logs import trim_log
from minihadoop.runtime.records import STREAMS

ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_LENGTH = struct.Struct("<Q")


class Orders(NamedTuple):
    attempt: str
    logs: str  # a folder
    run: Callable[..., Outcome]  # of the plan and `watcher=`, as `run_attempt` is
    reports: int = -1  # the write end of a pipe to the master
    lifeline: int = -1  # the read end of one from it, on which nothing is ever sent


def main() -> NoReturn:
    """Where a spawned worker starts."""
    work(*pickle.load(sys.stdin.buffer))


def work(orders: Orders, load_plan: Callable[[], Plan]) -> NoReturn:
    attempt = orders.attempt
    _tie_to_master(orders)
    _redirect_to_logs(os.path.join(orders.logs, attempt))
    sys.breakpointhook = _refuse_breakpoint
    if "numpy.random" in sys.modules:  # `random` reseeds itself after a fork, and NumPy does not
        sys.modules["numpy.random"].seed()
    log_limit = 0

    def watch(_: TaskState, progress: Progress | None) -> None:
        if select.select([orders.lifeline], [], [], 0)[0]:
            os.killpg(0, signal.SIGKILL)
        _trim_logs(log_limit)
        if progress:
            _send(orders.reports, progress)

    try:
        plan = load_plan()
        log_limit = plan.conf.get_int("mapreduce.task.userlog.limit.kb") << 10
        outcome = orders.run(plan, watcher=watch)
    except BaseException as error:
        outcome = Outcome(attempt, None, explain(error))
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    _trim_logs(log_limit)
    _send(orders.reports, outcome)
    os._exit(0)


def take_events(unread: bytearray) -> list[Event]:
    """Remove the whole messages from what a worker has sent."""
    events = []
    while len(unread) >= _LENGTH.size and len(unread) >= (
        end := _LENGTH.size + _LENGTH.unpack_from(unread)[0]
    ):
        events.append(pickle.loads(unread[_LENGTH.size : end]))
        del unread[:end]
    return events


def _send(descriptor: int, event: Event) -> None:
    message = pickle.dumps(event)
    with open(descriptor, "wb", closefd=False) as pipe:
        pipe.write(_LENGTH.pack(len(message)) + message)


def _tie_to_master(orders: Orders) -> None:
    os.setpgid(0, 0)
    for number in ENDING_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, ENDING_SIGNALS)
    for descriptor in (orders.reports, orders.lifeline):
        os.set_inheritable(descriptor, False)
    # A process that the task forks must not keep the pipe open, or the master would miss this one's death.
    unclosed = [orders.reports]
    os.register_at_fork(after_in_child=lambda: os.close(unclosed.pop()) if unclosed else None)
    if sys.platform == "linux":  # the kernel then ends the group even while C code keeps the watcher out
        fcntl.fcntl(orders.lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(orders.lifeline, fcntl.F_SETSIG, signal.SIGKILL)
        fcntl.fcntl(orders.lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _redirect_to_logs(prefix: str) -> None:
    files = [(os.devnull, os.O_RDONLY), *((f"{prefix}.{name}", os.O_RDWR | os.O_APPEND) for name in STREAMS)]
    for descriptor, (path, flags) in enumerate(files):
        opened = os.open(path, flags | os.O_CREAT, 0o600)
        if opened != descriptor:
            os.dup2(opened, descriptor)
            os.close(opened)
    sys.stdout, sys.stderr = (
        open(descriptor, "w", 1, "utf-8", "surrogateescape", closefd=False)  # noqa: SIM115
        for descriptor in (1, 2)
    )


def _trim_logs(limit: int) -> None:
    for descriptor in (1, 2):
        with suppress(OSError):  # the task may have closed or replaced it
            trim_log(descriptor, limit)


def _refuse_breakpoint(*_: object, **__: object) -> None:
    raise MinihadoopError(
        "breakpoint() needs the terminal. Run the job with: -D mapreduce.framework.name=local"
    )
