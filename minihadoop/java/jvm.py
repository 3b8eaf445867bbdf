"""A JVM that cannot outlive this process."""

from __future__ import annotations

import os
import select
import signal
import subprocess
from collections.abc import Iterator
from contextlib import suppress

from minihadoop.java.events import Event, EventReader

STDOUT, STDERR = 1, 2
_TICK_SECONDS = 0.05
_PIPE_BYTES = 1 << 20
# If this process dies without a word, the pipe closes and the shell cleans up after it.
# Either way it removes the links to cached files that the local job runner puts in the working folder.
_LIFELINE = """
read word || { kill -s KILL -- "-$1"; sleep 1; rm -rf -- "$2"; }
find . -maxdepth 1 -type l -lname "$2/*" -delete
"""


class Jvm:
    def __init__(self, command: list[str], environment: dict[str, str], scratch: str) -> None:
        self._process = subprocess.Popen(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
        )
        self._lifeline = subprocess.Popen(
            ["/bin/sh", "-c", _LIFELINE, "lifeline", str(self._process.pid), scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

    def output(self) -> Iterator[tuple[int, Event | bytes | None]]:
        """What arrives on each stream until the JVM ends, with None between batches and in quiet spells.

        Whatever went to stderr before a piece of stdout is given before that piece.
        """
        assert self._process.stdout and self._process.stderr
        pipes = {STDOUT: self._process.stdout.fileno(), STDERR: self._process.stderr.fileno()}
        readers = {stream: EventReader() for stream in pipes}
        for pipe in pipes.values():
            os.set_blocking(pipe, False)
        while pipes:
            ended = self._process.poll() is not None  # a child of the JVM may keep the pipes open
            if not select.select(pipes.values(), [], [], 0 if ended else _TICK_SECONDS)[0] and ended:
                return
            batch = {}
            for stream, pipe in pipes.items():
                with suppress(BlockingIOError):
                    batch[stream] = os.read(pipe, _PIPE_BYTES)
            for stream, data in reversed(batch.items()):
                if not data:
                    del pipes[stream]
                for piece in readers[stream].feed(data):
                    yield stream, piece
            yield STDOUT, None

    def wait(self) -> int:
        code = self._process.wait()
        return code if code >= 0 else 128 - code

    def kill(self) -> None:
        """End the JVM and all that it started."""
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
            os.killpg(self._process.pid, signal.SIGKILL)

    def __enter__(self) -> Jvm:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        with self._process:
            self._lifeline.communicate(b"done\n")
