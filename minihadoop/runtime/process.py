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
from functools import partial
from typing import NamedTuple

from minihadoop.core.config import Configuration
from minihadoop.core.locks import Lock
from minihadoop.mapreduce.plan import Plan
from minihadoop.runtime import worker
from minihadoop.runtime.attempt import run_attempt
from minihadoop.runtime.launcher import Assignment, Event, Outcome
from minihadoop.runtime.slots import Slots

_SPAWNED = "import sys; sys.path[:] = sys.argv[1:]; from minihadoop.runtime import worker; worker.main()"


class ProcessLauncher:
    def __init__(self, plan: Plan, scratch: str, logs: str, shipped: Callable[[], bytes]) -> None:
        """`shipped` gives the pickled plan, for when a worker cannot be forked."""
        self._plan, self._scratch, self._logs, self._shipped = plan, scratch, logs, shipped
        self._slots = Slots(plan.conf)
        self._slot: Lock | None = None
        self._held: dict[str, Lock] = {}  # by attempt
        self._processes = Processes()
        self._forks = can_fork(plan.conf)
        if self._forks:
            gc.freeze()  # or a collection in the child would touch, and so copy, every page

    def has_room(self) -> bool:
        self._slot = self._slot or self._slots.take(len(self._held))
        return self._slot is not None

    def start(self, assignment: Assignment) -> None:
        assert self._slot
        run = partial(run_attempt, assignment=assignment, scratch=self._scratch)
        orders = worker.Orders(assignment.attempt, self._logs, run)
        if self._forks:
            self._processes.start(orders, lambda: self._plan, fork=True)
        else:
            from minihadoop.runtime.shipping import unship

            self._processes.start(orders, partial(unship, self._shipped(), self._plan.conf), fork=False)
        self._held[assignment.attempt], self._slot = self._slot, None

    def events(self, seconds: float) -> Sequence[Event]:
        events = self._processes.events(seconds)
        for event in events:
            if isinstance(event, Outcome):
                self.stop(event.attempt)
        return events

    def stop(self, attempt: str) -> None:
        self._processes.stop(attempt)
        if slot := self._held.pop(attempt, None):
            slot.release()

    def close(self) -> None:
        self._processes.close()
        for attempt in list(self._held):
            self.stop(attempt)
        if self._slot:
            self._slot.release()
        self._slots.close()
        if self._forks:
            gc.unfreeze()


class _Child(NamedTuple):
    attempt: str
    pid: int
    reports: int  # the read end of a pipe
    lifeline: int  # the write end of another, which closes however the master ends
    unread: bytearray


class Processes:
    """The attempts that are children of this process."""

    def __init__(self) -> None:
        self._children: dict[str, _Child] = {}
        self._dying: list[int] = []

    def start(self, orders: worker.Orders, load_plan: Callable[[], Plan], *, fork: bool) -> None:
        """`load_plan` is called in the child. Without `fork` it gets there pickled."""
        (reports, their_reports), (their_lifeline, lifeline) = os.pipe(), os.pipe()
        orders = orders._replace(reports=their_reports, lifeline=their_lifeline)
        try:
            pid = self._fork(orders, load_plan, reports, lifeline) if fork else self._spawn(orders, load_plan)
        finally:
            os.close(their_reports)
            os.close(their_lifeline)
        self._children[orders.attempt] = _Child(orders.attempt, pid, reports, lifeline, bytearray())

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
            self._dying.append(child.pid)

    def close(self) -> None:
        for attempt in list(self._children):
            self.stop(attempt)
        while self._dying:
            os.waitpid(self._dying.pop(), 0)

    def _read(self, child: _Child) -> list[Event]:
        if not (data := os.read(child.reports, 1 << 16)):
            self.stop(child.attempt)
            return [Outcome(child.attempt, None, _cause_of_death(os.waitpid(self._dying.pop(), 0)[1]))]
        child.unread.extend(data)
        events = worker.take_events(child.unread)
        if events and isinstance(events[-1], Outcome):
            self.stop(child.attempt)  # and with it whatever the task left running
        return events

    def _fork(self, orders: worker.Orders, load_plan: Callable[[], Plan], *our_ends: int) -> int:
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
                worker.work(orders, load_plan)
            finally:
                os._exit(1)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def _spawn(self, orders: worker.Orders, load_plan: Callable[[], Plan]) -> int:
        message = pickle.dumps((orders, load_plan))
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


def can_fork(conf: Configuration) -> bool:
    """A forked child gets the locks that other threads hold, but not the threads that would free them."""
    wanted = conf["minihadoop.task.start"].lower() == "auto" and not conf.get_bool("minihadoop.strict")
    return wanted and sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1


def _cause_of_death(wait_status: int) -> str:
    code = os.waitstatus_to_exitcode(wait_status)
    if code >= 0:
        return f"The task's process exited with code {code} before it had finished."
    hint = " The system does this when memory runs out." if code == -signal.SIGKILL else ""
    return f"The task's process was ended by signal {-code} ({signal.strsignal(-code)}).{hint}"
