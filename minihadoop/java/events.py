"""Tell the events of the JVM's log from what the program prints on the same pipe."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from minihadoop.runtime.console import log_line

_SETTINGS = "file:" + quote(os.path.join(os.path.dirname(__file__), "log4j.properties"))
_START, _END, _BETWEEN = b"\x7f<minihadoop>", b"\x7f</minihadoop>", "\x1f"


def log_options(jars: list[str]) -> list[str]:
    """What makes a JVM log its events as we read them."""
    if not any(os.path.basename(jar).startswith("log4j-1.2-api-") for jar in jars):
        return [f"-Dlog4j.configuration={_SETTINGS}"]
    # Given the file in that way, log4j 2 would let a program's PropertyConfigurator replace it.
    factory = "org.apache.log4j.config.Log4j1ConfigurationFactory"
    return [f"-Dlog4j2.configurationFile={_SETTINGS}", f"-Dlog4j2.configurationFactory={factory}"]


class Event(NamedTuple):
    level: str
    logger: str
    thread: str
    message: str
    trace: str

    @property
    def source(self) -> str:
        """`mapreduce.Job`"""
        return ".".join(self.logger.split(".")[-2:])

    @property
    def is_hadoops(self) -> bool:
        return self.logger.startswith("org.apache.hadoop.")

    def line(self) -> bytes:
        """As Hadoop's own log shows it."""
        return os.fsencode(f"{log_line(self.message, self.source, self.level)}\n{self.trace}")


class EventReader:
    def __init__(self) -> None:
        self._held = bytearray()

    def feed(self, data: bytes) -> Iterator[Event | bytes]:
        """Events and printed bytes, in order. Only what may be part of an event waits for more data."""
        held = self._held
        held += data
        while held:
            start = held.find(_START)
            if start < 0:
                start = held.rfind(_START[:1], -len(_START))
                if start < 0 or not data or not _START.startswith(held[start:]):
                    start = len(held)
            if start:
                yield bytes(held[:start])
                del held[:start]
            end = held.find(_END, max(0, len(held) - len(data) - len(_END)))
            if end < 0:
                return
            level, logger, thread, rest = os.fsdecode(bytes(held[len(_START) : end])).split(_BETWEEN, 3)
            message, _, trace = rest.rpartition(_BETWEEN)
            del held[: end + len(_END)]
            yield Event(level, logger, thread, message, trace)
