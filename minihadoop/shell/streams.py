"""Move bytes in pieces, so that memory does not grow with a file."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, BinaryIO

from minihadoop.fs.paths import Path

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_PIECE = 1 << 20
_PATIENCE_SECONDS = 0.5
_REDRAW_SECONDS = 0.1


def pour(source: BinaryIO, target: BinaryIO, advance: Callable[[int], None] | None = None) -> None:
    reader: Any = source  # BinaryIO does not declare read1, which does not wait for a slow pipe to fill
    while piece := reader.read1(_PIECE):
        target.write(piece)
        if advance:
            advance(len(piece))


class ProgressBar:
    """Appears on a terminal once a copy has taken a while. Only then are rich loaded and sources measured."""

    def __init__(self, label: str, sources: list[Path]) -> None:
        self._label, self._sources = label, sources
        self._due = time.monotonic() + _PATIENCE_SECONDS if sys.stderr.isatty() else float("inf")
        self._done = 0
        self._shown: tuple[Progress, TaskID] | None = None

    def advance(self, count: int) -> None:
        self._done += count
        if time.monotonic() > self._due:
            display, task = self._shown = self._shown or self._show()
            display.update(task, completed=self._done, refresh=True)
            self._due = time.monotonic() + _REDRAW_SECONDS

    def __enter__(self) -> ProgressBar:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            self._shown[0].stop()

    def _show(self) -> tuple[Progress, TaskID]:
        from rich import progress
        from rich.console import Console

        try:
            total = sum(source.fs.summary(source.path).size for source in self._sources)
        except OSError:  # the copy reports it
            total = 0
        display = progress.Progress(
            self._label,
            progress.BarColumn(),
            progress.DownloadColumn(binary_units=True),
            progress.TransferSpeedColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        display.start()
        return display, display.add_task("", total=total or None, completed=self._done)
