"""HDFS's file checksum: the MD5 of each block's MD5 of the CRC32C of each 512 bytes."""

from __future__ import annotations

import hashlib
from functools import cache
from typing import TYPE_CHECKING, Any, BinaryIO

from minihadoop.fs.base import FileChecksum

if TYPE_CHECKING:
    from numpy.typing import NDArray

BYTES_PER_CRC = 512
_PIECE = 1 << 20
_WORTH_NUMPY = 512 << 10


def hdfs_checksum(file: BinaryIO, block_size: int) -> FileChecksum:
    digests = []
    while True:
        block, left = hashlib.md5(usedforsecurity=False), block_size
        while left and (data := file.read(min(left, _PIECE))):
            block.update(_chunk_crcs(data))
            left -= len(data)
        if left == block_size:
            break
        digests.append(block.digest())
    # Hadoop hashes the whole of its buffer, which starts at 32 bytes and doubles.
    joined = b"".join(digests)
    padded = joined.ljust(max(32, 1 << (len(joined) - 1).bit_length()), b"\0")
    per_crc = BYTES_PER_CRC if digests else 0
    per_block = -(-block_size // BYTES_PER_CRC) if len(digests) > 1 else 0
    return FileChecksum(
        f"MD5-of-{per_block}MD5-of-{per_crc}CRC32{'C' if digests else ''}",
        f"{per_crc:08x}{per_block:016x}{hashlib.md5(padded, usedforsecurity=False).hexdigest()}",
    )


def _chunk_crcs(data: bytes) -> bytes:
    bulk = len(data) - len(data) % BYTES_PER_CRC if len(data) >= _WORTH_NUMPY else 0
    rest = (_crc32c(data[start : start + BYTES_PER_CRC]) for start in range(bulk, len(data), BYTES_PER_CRC))
    return (_crc32c_in_bulk(data[:bulk]) if bulk else b"") + b"".join(rest)


def _crc32c(chunk: bytes) -> bytes:
    table, crc = _byte_table(), 0xFFFFFFFF
    for byte in chunk:
        crc = table[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    return (crc ^ 0xFFFFFFFF).to_bytes(4, "big")


def _crc32c_in_bulk(data: bytes) -> bytes:
    """All chunks side by side, two bytes a step: some 40 times the speed of the loop above."""
    import numpy as np

    table = _pair_table()
    columns = np.frombuffer(data, "<u4").reshape(-1, BYTES_PER_CRC // 4).T
    crcs: NDArray[Any] = np.full(columns.shape[1], 0xFFFFFFFF, np.uint32)
    for column in columns:
        crcs ^= column
        crcs = table.take(crcs & 0xFFFF) ^ (crcs >> 16)
        crcs = table.take(crcs & 0xFFFF) ^ (crcs >> 16)
    return (~crcs).astype(">u4").tobytes()


@cache
def _byte_table() -> list[int]:
    table = list(range(256))
    for _ in range(8):
        table = [crc >> 1 ^ (0x82F63B78 if crc & 1 else 0) for crc in table]  # Castagnoli's polynomial
    return table


@cache
def _pair_table() -> NDArray[Any]:
    import numpy as np

    single = np.array(_byte_table(), np.uint32)
    table: NDArray[Any] = np.arange(1 << 16, dtype=np.uint32)
    for _ in range(2):
        table = single.take(table & 0xFF) ^ (table >> 8)
    return table
