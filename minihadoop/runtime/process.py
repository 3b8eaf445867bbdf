"""Pseudo-distributed mode: each attempt gets a process, and a process group, of its own."""

from __future__ import annotations

import gc
import os
import pickle
import select
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from minihadoop.core.locks import Lock
from minihadoop.mapreduce.plan import Plan
from minihadoop.runtime import worker
from minihadoop.runtime.launcher import Assignment, Event, Outcome
from minihadoop.runtime.slots import Slots

_SPAWNED = "import sys; sys.path[:] = sys.argv[1:]; from minihadoop.runtime import worker; worker.main()"


class _Child(NamedTuple):
    attempt: str
    pid: int
    reports: int  # the read end of a pipe
    lifeline: int  # the write end of another, which closes however the master ends
    unread: bytearray
    slot: Lock


class ProcessLauncher:
    def __init__(self, plan: Plan, scratch: str, logs: str, shipped: Callable[[], bytes]) -> None:
        """`shipped` gives the pickled plan, for when a worker cannot be forked."""
        self._plan, self._scratch, self._logs, self._shipped = plan, scratch, logs, shipped
        self._slots = Slots(plan.conf)
        self._slot: Lock | None = None
        self._children: dict[str, _Child] = {}
        self._dying: list[int] = []
        self._forks = can_fork(plan)
        if self._forks:
            gc.freeze()  # or a collection in the child would touch, and so copy, every page

    def has_room(self) -> bool:
        self._slot = self._slot or self._slots.take(len(self._children))
        return self._slot is not None

    def start(self, assignment: Assignment) -> None:
        assert self._slot
        (reports, their_reports), (their_lifeline, lifeline) = os.pipe(), os.pipe()
        orders = worker.Orders(assignment, self._scratch, self._logs, their_reports, their_lifeline)
        try:
            pid = self._fork(orders, reports, lifeline) if self._forks else self._spawn(orders)
        finally:
            os.close(their_reports)
            os.close(their_lifeline)
        child = _Child(assignment.attempt, pid, reports, lifeline, bytearray(), self._slot)
        self._children[child.attempt], self._slot = child, None

    def events(self, seconds: float) -> Sequence[Event]:
        self._dying = [pid for pid in self._dying if not os.waitpid(pid, os.WNOHANG)[0]]
        children, poll = {child.reports: child for child in self._children.values()}, select.poll()
        for descriptor in children:
            poll.register(descriptor, select.POLLIN)
        return [
            event for descriptor, _ in poll.poll(seconds * 1000) for event in self._read(children[descriptor])
        ]

    def stop(self, attempt: str) -> None:
        if child := self._children.pop(attempt, None):
            # The child has not been waited for, so its id cannot have passed to another process.
            for kill in (os.kill, os.killpg):
                with suppress(ProcessLookupError, PermissionError):
                    kill(child.pid, signal.SIGKILL)
            os.close(child.reports)
            os.close(child.lifeline)
            child.slot.release()
            self._dying.append(child.pid)

    def close(self) -> None:
        for attempt in list(self._children):
            self.stop(attempt)
        while self._dying:
            os.waitpid(self._dying.pop(), 0)
        if self._slot:
            self._slot.release()
        self._slots.close()
        if self._forks:
            gc.unfreeze()

    def _read(self, child: _Child) -> list[Event]:
        if not (data := os.read(child.reports, 1 << 16)):
            self.stop(child.attempt)
            return [Outcome(child.attempt, None, _cause_of_death(os.waitpid(self._dying.pop(), 0)[1]))]
        child.unread.extend(data)
        events = worker.take_events(child.unread)
        if events and isinstance(events[-1], Outcome):
            self.stop(child.attempt)  # and with it whatever the task left running
        return events

    def _fork(self, orders: worker.Orders, *our_ends: int) -> int:
        sys.stdout.flush()
        sys.stderr.flush()
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, worker.ENDING_SIGNALS)
        try:
            if pid := os.fork():
                return pid
            try:
                for child in self._children.values():
                    our_ends += child.reports, child.lifeline
                for descriptor in our_ends:
                    os.close(descriptor)
                worker.work(orders, lambda: self._plan)
            finally:
                os._exit(1)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _spawn(self, orders: worker.Orders) -> int:
        message = pickle.dumps((orders, self._shipped()))
        theirs, ours = os.pipe()
        for descriptor in (orders.reports, orders.lifeline):
            os.set_inheritable(descriptor, True)
        command = [sys.executable, "-c", _SPAWNED, *map(os.path.abspath, sys.path)]
        stdin = [(os.POSIX_SPAWN_DUP2, theirs, 0)]
        pid = os.posix_spawn(sys.executable, command, os.environ, file_actions=stdin, setpgroup=0)
        os.close(theirs)
        with suppress(BrokenPipeError), open(ours, "wb") as pipe:  # not a file: the plan may hold passwords
            pipe.write(message)
        return pid


def can_fork(plan: Plan) -> bool:
    """A forked child gets the locks that other threads hold, but not the threads that would free them."""
    wanted = plan.conf["minihadoop.task.start"].lower() == "auto" and not plan.conf.get_bool(
        "minihadoop.strict"
    )
    return wanted and sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1


def _cause_of_death(wait_status: int) -> str:
    code = os.waitstatus_to_exitcode(wait_status)
    if code >= 0:
        return f"The task's process exited with code {code} before it had finished."
    hint = " The system does this when memory runs out." if code == -signal.SIGKILL else ""
    return f"The task's process was ended by signal {-code} ({signal.strsignal(-code)}).{hint}"
