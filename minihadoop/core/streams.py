"""What the readers of stored and of remote files share."""

from __future__ import annotations

import errno
import io
import os


class SizedReader(io.RawIOBase):
    """A seekable file of known size. A subclass adds `readinto`, which moves `_position` on."""

    def __init__(self, name: str, size: int, position: int = 0) -> None:
        self.name, self._size, self._position = name, size, position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError(errno.EINVAL, "Cannot seek to a negative offset", self.name)
        self._position = position
        return position

    def readall(self) -> bytes:
        data = bytearray(max(self._size - self._position, 0))
        rest = memoryview(data)
        while rest:
            rest = rest[self.readinto(rest) :]
        return bytes(data)
