"""A column as bytes. Text is joined into one string, which is several times cheaper than pickling it."""

from __future__ import annotations

import pickle
from collections.abc import Sequence
from operator import countOf
from typing import Any

from minihadoop.core.errors import MinihadoopError

# The last byte says what a packed column holds. In the first two kinds, a NUL ends each item.
TEXT, BYTES, PICKLED = b"s", b"b", b"p"
# Unlike surrogateescape, this keeps the order of strings and takes any of them.
_ERRORS = "surrogatepass"
_STRING_OBJECT_BYTES = 64
_UNPICKLED_GROWTH = 8  # an ample guess: a float takes 9 bytes pickled and 32 in a list

loads = pickle.loads


def pack(items: Sequence[Any]) -> bytes:
    kind = type(items[0])
    if (kind is str or kind is bytes) and countOf(map(type, items), kind) == len(items):
        joined, tag = (encode("\0".join(items)), TEXT) if kind is str else (b"\0".join(items), BYTES)
        if joined.count(0) == len(items) - 1:  # else some item holds a NUL
            return joined + (b"\0" + tag)
    return dumps(items) + PICKLED


def unpack(packed: bytes) -> Sequence[Any]:
    if packed.endswith(PICKLED):
        items: Sequence[Any] = loads(packed)
        return items
    pieces = packed.decode("utf-8", _ERRORS).split("\0") if packed.endswith(TEXT) else packed.split(b"\0")
    pieces.pop()
    return pieces


def encode(text: str) -> bytes:
    return text.encode("utf-8", _ERRORS)


def weigh(packed: bytes, count: int, per_string: int = _STRING_OBJECT_BYTES) -> int:
    """The memory that a column takes while it is worked on."""
    return len(packed) * _UNPICKLED_GROWTH if packed.endswith(PICKLED) else len(packed) + count * per_string


def dumps(value: Any) -> bytes:
    try:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    except (pickle.PicklingError, AttributeError, TypeError):
        import cloudpickle  # for classes defined in a function or a notebook

    try:
        data: bytes = cloudpickle.dumps(value)
    except (pickle.PicklingError, TypeError) as error:
        raise MinihadoopError(f"What a job writes must be picklable: {error}.") from None
    return data
