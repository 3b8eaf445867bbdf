"""Reading a result of one column in bulk. PyMySQL takes 1.8 s for a million rows, and this loop 0.3 s.

A row is a packet: three bytes of size, one of sequence, then the value behind its own length. The loop takes
the whole rows that PyMySQL's socket has buffered. All else stays PyMySQL's: the end of the result, errors,
NULL, and a row that is not all in the buffer.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from minihadoop.sqoop.columns import BATCH_BYTES

_ONE_BYTE_LENGTHS, _TWO_BYTE_LENGTH = 0xFB, 0xFC


def single_values(cursor: Any) -> Iterator[list[Any]]:
    """The values of an unbuffered cursor's one binary column, a batch at a time."""
    connection = cursor.connection
    values: list[Any] = []
    filled = 0
    while True:
        try:
            buffered = connection._rfile.peek()
        except OSError:
            buffered = b""  # PyMySQL meets the failure again, and words it
        before, start, size = len(values), 0, len(buffered)
        while start + 7 <= size:
            length, first = buffered[start + 4], start + 5
            if length >= _ONE_BYTE_LENGTHS:
                if length != _TWO_BYTE_LENGTH:
                    break
                length, first = buffered[first] | buffered[first + 1] << 8, first + 2
            if (end := first + length) > size:
                break
            values.append(buffered[first:end])
            start = end
        connection._rfile.read(start)
        connection._next_seq_id = (connection._next_seq_id + len(values) - before) % 256
        if (row := cursor.fetchone()) is None:
            break
        values.append(row[0])
        filled += start + len(row[0] or b"") + 1
        if filled > BATCH_BYTES:
            yield values
            values, filled = [], 0
    if values:
        yield values
