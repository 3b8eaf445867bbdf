"""A large column in the form that sorts fastest: text, an array of numbers, a column per tuple position."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from operator import ne
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minihadoop.mapreduce.shuffle import packing
from minihadoop.mapreduce.shuffle.keys import sorted_rows, stable_hash
from minihadoop.mapreduce.shuffle.packing import BYTES, FLOATS, INTEGERS, SMALL_INTEGERS, TEXT, TUPLES
from minihadoop.mapreduce.shuffle.text_column import Flags, Rows, TextColumn

Hashes = NDArray[np.uint32]
Ranks = tuple[Rows, int]  # for each row a whole number in the items' order, and a span that all are below


class ObjectColumn:
    def __init__(self, items: Any, count: int) -> None:
        self._objects = np.fromiter(items, object, count)

    def take(self, rows: Rows) -> Sequence[Any]:
        items: list[Any] = self._objects.take(rows).tolist()
        return items

    def pack(self, rows: Rows) -> bytes:
        return packing.pack(self.take(rows))

    def hashes(self) -> Hashes:
        return np.fromiter(map(stable_hash, self._objects), np.uint32, len(self._objects))

    def sort(self) -> tuple[Rows, Flags]:
        """The rows in stable order, and which of them differ from the row before."""
        order = np.array(sorted_rows(self._objects.tolist()))
        ordered = self.take(order)
        return order, np.array([True, *map(ne, ordered, ordered[1:]), True])


class NumberColumn:
    def __init__(self, parts: list[bytes]) -> None:
        self._numbers = np.concatenate([np.frombuffer(part[:-1], part[-1:].decode()) for part in parts])
        self._tag = {"u": SMALL_INTEGERS, "i": INTEGERS, "f": FLOATS}[self._numbers.dtype.kind]
        parts.clear()

    def take(self, rows: Rows) -> Sequence[Any]:
        items: list[Any] = self._numbers.take(rows).tolist()
        return items

    def pack(self, rows: Rows) -> bytes:
        return self._numbers.take(rows).tobytes() + self._tag

    def hashes(self) -> Hashes:
        if self._tag == FLOATS or max(-int(self._numbers.min()), int(self._numbers.max())) >> 60:
            return ObjectColumn(self._numbers.tolist(), len(self._numbers)).hashes()
        return self._numbers.astype(np.uint32)

    def sort(self) -> tuple[Rows, Flags]:
        return _sort_ranks(*self.ranks())

    def ranks(self) -> Ranks:
        if self._tag != FLOATS:
            least, most = int(self._numbers.min()), int(self._numbers.max())
            if most - least < 1 << 31:
                return self._numbers.astype(np.int64) - least, most - least + 1
        return _dense(self._numbers)


class TupleColumn:
    def __init__(self, fields: list[Column], count: int) -> None:
        self._fields, self._count = fields, count

    def take(self, rows: Rows) -> Sequence[Any]:
        return list(zip(*(field.take(rows) for field in self._fields), strict=True))

    def pack(self, rows: Rows) -> bytes:
        return packing.join_fields([field.pack(rows) for field in self._fields])

    def hashes(self) -> Hashes:
        hashes = np.ones(self._count, np.uint32)
        for field in self._fields:
            hashes = hashes * np.uint32(31) + field.hashes()
        return hashes

    def sort(self) -> tuple[Rows, Flags]:
        ranks, span = np.zeros(self._count, np.int64), 1
        for field in self._leaves():
            if isinstance(field, ObjectColumn):  # its items may be comparable only where earlier fields tie
                return ObjectColumn(self.take(np.arange(self._count)), self._count).sort()
            if span >> 31:
                ranks, span = _dense(ranks)
            field_ranks, field_span = field.ranks() if isinstance(field, NumberColumn) else _text_ranks(field)
            ranks, span = ranks * field_span + field_ranks, span * field_span
        return _sort_ranks(ranks, span)

    def _leaves(self) -> list[TextColumn | NumberColumn | ObjectColumn]:
        nested = (each._leaves() if isinstance(each, TupleColumn) else [each] for each in self._fields)
        return list(chain.from_iterable(nested))


Column = TextColumn | NumberColumn | TupleColumn | ObjectColumn


def unpack_column(parts: list[bytes], count: int) -> Column:
    """Take over packed columns, freeing them as it goes."""
    tags = {part[-1:] for part in parts}
    if tags in ({TEXT}, {BYTES}):
        return TextColumn(parts, count)
    if tags <= {SMALL_INTEGERS, INTEGERS} or tags == {FLOATS}:
        return NumberColumn(parts)
    if tags == {TUPLES} and len({len(packing.split_fields(part)) for part in parts}) == 1:
        parts.reverse()
        fields = list(
            map(list, zip(*(packing.split_fields(parts.pop()) for _ in range(len(parts))), strict=True))
        )
        return TupleColumn([unpack_column(field, count) for field in fields], count)
    parts.reverse()
    return ObjectColumn(chain.from_iterable(packing.unpack(parts.pop()) for _ in range(len(parts))), count)


def column_of(items: Sequence[Any], depth: int = 0) -> Column:
    """For what a user's `sort_key` returns, which need not be picklable."""
    if fields := packing.fields_of(items, depth):
        return TupleColumn([column_of(field, depth + 1) for field in fields], len(items))
    packed = packing.pack_plain(items)
    return unpack_column([packed], len(items)) if packed else ObjectColumn(items, len(items))


def _text_ranks(column: TextColumn) -> Ranks:
    order, differs = column.sort()
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.cumsum(differs[:-1]) - 1
    return ranks, int(ranks[order[-1]]) + 1


def _dense(numbers: NDArray[Any]) -> Ranks:
    distinct, ranks = np.unique(numbers, return_inverse=True)
    return ranks.astype(np.int64), len(distinct)


def _sort_ranks(ranks: Rows, span: int) -> tuple[Rows, Flags]:
    count = len(ranks)
    if span * count >> 63:
        ranks, span = _dense(ranks)
    ranks, order = np.divmod(np.sort(ranks * count + np.arange(count)), count)  # faster than a stable argsort
    differs = np.ones(count + 1, np.bool_)
    differs[1:-1] = ranks[1:] != ranks[:-1]
    return order, differs
