"""The map side of the shuffle: whenever the buffer is full, write a sorted run for each partition."""

from __future__ import annotations

from minihadoop.mapreduce.context import TaskState
from minihadoop.mapreduce.shuffle.buffer import Buffer, Sort
from minihadoop.mapreduce.shuffle.keys import Ordering
from minihadoop.mapreduce.shuffle.runs import Run, SpillFile


class Spiller:
    def __init__(self, path: str, ordering: Ordering, reducers: int, budget: int, task: TaskState) -> None:
        self._ordering, self._reducers, self._task = ordering, reducers, task
        self._buffer = Buffer(budget, self._spill, custom_order=any(ordering))
        self._spills = SpillFile(path)
        self._runs: dict[int, list[Run]] = {}
        self.add = self._buffer.add

    def _spill(self, held: Sort) -> None:
        for partition, rows in held.partitioned(self._ordering, self._reducers):
            self._spills.frames.write(self._spills.file, rows, held.keys.pack, held.values.pack)
            self._runs.setdefault(partition, []).append(self._spills.end_run())
            self._task.steps += 1
        self._task.spilled(held.count)

    def finish(self) -> dict[int, list[Run]]:
        self._buffer.drain()
        self._task.count("Map output materialized bytes", self._spills.file.tell())
        return self._runs

    def close(self) -> None:
        self._spills.close()
