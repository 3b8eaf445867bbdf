"""-text: print a compressed file or a sequence file as text."""

from __future__ import annotations

import bz2
import gzip
import struct
import sys
import zlib
from typing import Any, BinaryIO

from minihadoop.core.errors import MinihadoopError, describe
from minihadoop.shell.command import Command, Item
from minihadoop.shell.sequence_files import records
from minihadoop.shell.streams import pour

_UNSUPPORTED_SUFFIXES = (".snappy", ".lz4", ".lzo", ".zst", ".avro")
_PIECE = 1 << 20


def text(command: Command) -> None:
    def show(item: Item) -> None:
        with item.path.fs.open(item.file.path) as file:
            try:
                _decode(item.path.name, file, sys.stdout.buffer)
            except (EOFError, OSError, ValueError, struct.error, zlib.error) as error:
                if getattr(error, "errno", None):  # from the disk or the pipe, not from the format
                    raise
                raise MinihadoopError(f"`{item.path}': Cannot be decoded: {describe(error)}") from None

    command.each(command.expand(command.args), show)


def _decode(name: str, file: Any, out: BinaryIO) -> None:
    magic = file.peek(4)[:4]
    if magic.startswith(b"\x1f\x8b"):
        file = gzip.GzipFile(fileobj=file)
    elif name.endswith(".bz2"):
        file = bz2.BZ2File(file)
    elif name.endswith(".deflate"):
        return _inflate(file, out)
    elif magic == b"SEQ\x06":
        return out.writelines(b"%s\t%s\n" % record for record in records(file))
    elif name.endswith(_UNSUPPORTED_SUFFIXES):
        raise ValueError(f"minihadoop does not support .{name.rpartition('.')[2]} files")
    pour(file, out)


def _inflate(file: BinaryIO, out: BinaryIO) -> None:
    data = file.read(_PIECE)
    while data:  # streams may follow one another
        inflater = zlib.decompressobj()
        while not inflater.eof:
            piece = inflater.decompress(data, _PIECE)
            out.write(piece)
            data = inflater.unused_data or inflater.unconsumed_tail or file.read(_PIECE)
            if not (piece or data or inflater.eof):
                raise EOFError("It ends too soon")
