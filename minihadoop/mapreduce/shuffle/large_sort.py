"""Order a large buffer with NumPy. Tuples are taken apart, so that each field is sorted as a column."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from operator import itemgetter, ne
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minihadoop.mapreduce.records import Batch, Group, Records
from minihadoop.mapreduce.shuffle.keys import Ordering, sorted_rows, stable_hash
from minihadoop.mapreduce.shuffle.packing import (
    BYTES,
    FLOATS,
    INTEGERS,
    PICKLED,
    SMALL_INTEGERS,
    TEXT,
    pack,
    unpack,
)
from minihadoop.mapreduce.shuffle.text_column import Flags, Rows, TextColumn, whole_groups

_BATCH = 1 << 13
_EXACT_IN_FLOAT = 1 << 53


class ObjectColumn:
    def __init__(self, parts: list[bytes], count: int) -> None:
        self._objects = np.empty(count, object)
        while parts:
            items = unpack(parts.pop())
            self._objects[count - len(items) : count] = np.fromiter(items, object, len(items))
            count -= len(items)

    def take(self, rows: Rows) -> Sequence[Any]:
        items: list[Any] = self._objects[rows].tolist()
        return items

    def pack(self, rows: Rows) -> bytes:
        return pack(self.take(rows))


class NumberColumn:
    def __init__(self, parts: list[bytes]) -> None:
        self.numbers = np.concatenate([np.frombuffer(part[:-1], part[-1:].decode()) for part in parts])
        parts.clear()

    def take(self, rows: Rows) -> Sequence[Any]:
        items: list[Any] = self.numbers.take(rows).tolist()
        return items

    def pack(self, rows: Rows) -> bytes:
        tag = {"u": SMALL_INTEGERS, "i": INTEGERS, "f": FLOATS}[self.numbers.dtype.kind]
        return self.numbers.take(rows).tobytes() + tag


def column(parts: list[bytes], count: int) -> TextColumn | NumberColumn | ObjectColumn:
    tags = {part[-1:] for part in parts}
    if tags in ({TEXT}, {BYTES}):
        return TextColumn(parts, count)
    return (
        NumberColumn(parts)
        if tags <= {SMALL_INTEGERS, INTEGERS} or tags == {FLOATS}
        else ObjectColumn(parts, count)
    )


class LargeSort:
    def __init__(self, keys: list[bytes], values: list[bytes], count: int) -> None:
        self.keys, self.values, self.count = column(keys, count), column(values, count), count

    def partitioned(self, ordering: Ordering, reducers: int) -> Iterator[tuple[int, Rows]]:
        keys = self._key_fields() if ordering == Ordering() else None
        objects = [] if keys else self.keys.take(np.arange(self.count))
        order, _ = (keys or Fields(ordering.sortable(objects))).sort()
        if reducers == 1:
            yield 0, order
            return
        if ordering.partitioner:
            parts: Any = np.array(ordering.partitions(objects, reducers))
        else:
            parts = ((keys or Fields(ordering.hashed(objects))).hashes() & np.uint32(0x7FFFFFFF)) % reducers
        parts = parts.astype(np.min_scalar_type(reducers))[order]  # narrow types get a radix sort
        order = order[np.argsort(parts, kind="stable")]
        ends = np.cumsum(np.bincount(parts)).tolist()
        for partition, (low, high) in enumerate(pairwise([0, *ends])):
            if low < high:
                yield partition, order[low:high]

    def grouped(self, pace: Any) -> Records:
        return _SortedGroups(self, *self._key_fields().sort(), pace)

    def _key_fields(self) -> TextColumn | Fields:
        return (
            self.keys if isinstance(self.keys, TextColumn) else Fields(self.keys.take(np.arange(self.count)))
        )


class _SortedGroups(Records):
    """The sort has found the groups already, so each key is decoded once and its values are one slice."""

    def __init__(self, source: LargeSort, order: Rows, differs: Flags, pace: Any) -> None:
        self._source, self._order, self._differs, self._pace = source, order, differs, pace
        super().__init__(pace(self._batches_in_order()))

    def _batches_in_order(self) -> Iterator[Batch]:
        for rows in _slices(self._order):
            yield self._source.keys.take(rows), self._source.values.take(rows)

    def groups(self) -> Iterator[Group]:
        return chain.from_iterable(self._pace(self._stretches()))

    def _stretches(self) -> Iterator[Iterator[Group]]:
        take_values = self._source.values.take
        for low, high in whole_groups(self._differs, _BATCH):
            rows = self._order[low:high]
            firsts = np.flatnonzero(self._differs[low:high])
            keys, starts = self._source.keys.take(rows[firsts]), firsts.tolist()
            values = take_values(rows[: starts[-1]]) if starts[-1] else []
            slices = map(iter, map(values.__getitem__, map(slice, starts, starts[1:])))
            last = chain.from_iterable(map(take_values, _slices(rows[starts[-1] :])))  # it may be huge
            self.unread = iter(keys)
            yield zip(self.unread, chain(slices, [last]), strict=True)


def _slices(rows: Rows) -> Iterator[Rows]:
    return (rows[low : low + _BATCH] for low in range(0, len(rows), _BATCH))


class Fields:
    """Any keys, in the form that sorts fastest: text, an array of numbers, or a Fields per tuple position."""

    def __init__(self, items: Sequence[Any]) -> None:
        self._items = items
        self._text: TextColumn | None = None
        self._numbers: NDArray[Any] | None = None
        self._fields: list[Fields] = []
        kinds = set(map(type, items))
        if kinds in ({str}, {bytes}):
            packed = pack(items)
            self._text = None if packed.endswith(PICKLED) else TextColumn([packed], len(items))
        elif kinds <= {int, float, bool}:
            if kinds == {float} or -_EXACT_IN_FLOAT < min(items) <= max(items) < _EXACT_IN_FLOAT:
                self._numbers = np.array(items, np.float64 if float in kinds else np.int64)
        elif all(issubclass(kind, tuple) for kind in kinds) and len(set(map(len, items))) == 1:
            self._fields = [Fields(list(map(itemgetter(place), items))) for place in range(len(items[0]))]

    def sort(self) -> tuple[Rows, Flags]:
        if self._text:
            return self._text.sort()
        differs = np.ones(len(self._items) + 1, np.bool_)
        if self._numbers is None and not self._fields:
            rows = sorted_rows(self._items)
            ordered = list(map(self._items.__getitem__, rows))
            differs[1:-1] = list(map(ne, ordered, ordered[1:]))
            return np.array(rows), differs
        ranks, span = self._ranks()
        if span * len(ranks) >> 63:
            order = np.argsort(ranks, kind="stable")
            ranks = ranks[order]
        else:
            ranks, order = np.divmod(np.sort(ranks * len(ranks) + np.arange(len(ranks))), len(ranks))
        differs[1:-1] = ranks[1:] != ranks[:-1]
        return order, differs

    def _ranks(self) -> tuple[Rows, int]:
        """A whole number below the span for each item, in the items' order."""
        if self._numbers is not None:
            if self._numbers.dtype.kind == "i" and (span := int(np.ptp(self._numbers)) + 1) < 1 << 31:
                return self._numbers - self._numbers.min(), span
            return _dense(self._numbers)
        ranks, span = np.zeros(len(self._items), np.int64), 1
        if not self._fields:
            order, differs = self.sort()
            ranks[order] = np.cumsum(differs[:-1]) - 1
            return ranks, int(ranks[order[-1]]) + 1
        for field in self._fields:
            if not field.regular():  # its items may be comparable only where the fields before it are equal
                self._fields = []
                return self._ranks()
            if span >> 31:
                ranks, span = _dense(ranks)
            field_ranks, field_span = field._ranks()
            ranks, span = ranks * field_span + field_ranks, span * field_span
        return ranks, span

    def regular(self) -> bool:
        return bool(
            self._text
            or self._numbers is not None
            or (self._fields and all(map(Fields.regular, self._fields)))
        )

    def hashes(self) -> NDArray[np.uint32]:
        if self._text:
            return self._text.hashes()
        if self._numbers is not None and self._numbers.dtype.kind == "i":
            return self._numbers.astype(np.uint32)
        if not self._fields:
            return np.fromiter(map(stable_hash, self._items), np.uint32, len(self._items))
        hashes = np.ones(len(self._items), np.uint32)
        for field in self._fields:
            hashes = hashes * np.uint32(31) + field.hashes()
        return hashes


def _dense(numbers: NDArray[Any]) -> tuple[Rows, int]:
    distinct, ranks = np.unique(numbers, return_inverse=True)
    return ranks.astype(np.int64), len(distinct)
