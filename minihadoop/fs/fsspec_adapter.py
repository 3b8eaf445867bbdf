"""`minihdfs://` for pandas and whatever else speaks fsspec."""

from __future__ import annotations

import errno
import io
import shutil
from contextlib import AbstractContextManager, suppress
from datetime import datetime, timezone
from typing import Any, BinaryIO

from fsspec import AbstractFileSystem

from minihadoop.core.config import load_configuration
from minihadoop.core.home import user_name
from minihadoop.fs.base import FileStatus
from minihadoop.fs.paths import join, normalise, parent_of
from minihadoop.fs.resolve import default_filesystem, filesystem_for, is_local


class MiniHdfsFileSystem(AbstractFileSystem):  # type: ignore[misc]
    """The file system that `minihadoop fs` shows; in local mode, the store."""

    protocol = "minihdfs"
    root_marker = "/"
    cachable = False  # the user and the configuration may change between calls

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        conf = load_configuration()
        self._fs = filesystem_for("hdfs:///", conf) if is_local(conf) else default_filesystem(conf)

    @classmethod
    def _strip_protocol(cls, path: Any) -> Any:
        if isinstance(path, list):
            return [cls._strip_protocol(each) for each in path]
        text = str(path)
        if text.startswith("minihdfs://"):
            text = text.removeprefix("minihdfs://")
            first, slash, rest = text.partition("/")
            if first == "localhost" or first.partition(":")[2].isdigit():  # else it starts a relative path
                text = slash + rest or "/"
        return normalise(text if text.startswith("/") else join(f"/user/{user_name()}", text))

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        return _info(self._fs.status(self._strip_protocol(path)))

    def ls(self, path: str, detail: bool = True, **_: Any) -> list[Any]:
        status = self._fs.status(self._strip_protocol(path))
        entries = self._fs.listdir(status.path) if status.is_dir else [status]
        return [_info(each) if detail else each.path for each in entries]

    def modified(self, path: str) -> datetime:
        return datetime.fromtimestamp(self.info(path)["mtime"], timezone.utc)

    def mkdir(self, path: str, create_parents: bool = True, **_: Any) -> None:
        if not create_parents:
            self._fs.status(parent_of(self._strip_protocol(path)))
        self.makedirs(path)

    def makedirs(self, path: str, exist_ok: bool = False) -> None:
        if not self.isdir(path):
            self._fs.mkdirs(self._strip_protocol(path))
        elif not exist_ok:
            raise FileExistsError(path)

    def rmdir(self, path: str) -> None:
        if not self._fs.status(self._strip_protocol(path)).is_dir:
            raise NotADirectoryError(path)
        self.rm_file(path)

    def rm_file(self, path: str) -> None:
        self._fs.delete(self._strip_protocol(path))

    def rm(self, path: Any, recursive: bool = False, maxdepth: int | None = None) -> None:
        if "/" in self._strip_protocol([*path] if isinstance(path, list | tuple | set) else [path]):
            raise PermissionError("The root cannot be removed")
        with self._fs.batch():
            super().rm(path, recursive, maxdepth)

    def mv(
        self, path1: Any, path2: Any, recursive: bool = False, maxdepth: int | None = None, **_: Any
    ) -> None:
        if isinstance(path1, str) and isinstance(path2, str) and not path2.endswith("/") and not maxdepth:
            with suppress(FileNotFoundError, FileExistsError):  # patterns and merges are fsspec's work
                self._fs.rename(self._strip_protocol(path1), self._strip_protocol(path2))
                return
        target = self._strip_protocol(path2)
        if isinstance(target, str) and any(target.startswith(f"{each}/") for each in self.expand_path(path1)):
            raise OSError(
                errno.EINVAL, "Cannot move a folder into itself", target
            )  # fsspec would delete both
        super().mv(path1, path2, recursive=recursive, maxdepth=maxdepth)

    def cp_file(self, path1: str, path2: str, **_: Any) -> None:
        if self._strip_protocol(path1) == self._strip_protocol(path2):
            raise shutil.SameFileError(f"{path1} and {path2} are the same file")
        if self.isdir(path1):
            self.makedirs(path2, exist_ok=True)
            return
        with self._open(path1) as source, self._open(path2, "wb") as target:
            shutil.copyfileobj(source, target)

    def _open(self, path: str, mode: str = "rb", autocommit: bool = True, **_: Any) -> Any:
        path = self._strip_protocol(path)
        if mode == "rb":
            reader: Any = self._fs.open(path)
            reader.size = reader.seek(0, io.SEEK_END)  # fsspec's ranges count back from it
            reader.seek(0)
            return reader
        if mode not in ("wb", "xb", "ab"):
            raise ValueError(f"minihdfs files are opened with r, w, x or a, not {mode!r}")
        if mode == "ab" and self.exists(path):
            return _Writer(self._fs.append(path), autocommit)
        return _Writer(self._fs.create(path, overwrite=mode == "wb"), autocommit)


class _Writer(io.BufferedIOBase):
    """A file that appears when it is closed, unless its `with` block fails."""

    def __init__(self, writing: AbstractContextManager[BinaryIO], autocommit: bool) -> None:
        self._autocommit = autocommit
        self._writing: AbstractContextManager[BinaryIO] | None = None
        self._written = 0
        self._file = writing.__enter__()
        self._writing = writing

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        count = self._file.write(data)
        self._written += count
        return count

    def tell(self) -> int:
        return self._written

    def close(self) -> None:
        super().close()
        if self._autocommit:
            self.commit()

    def commit(self) -> None:
        writing, self._writing = self._writing, None
        if writing:
            writing.__exit__(None, None, None)

    def discard(self) -> None:
        writing, self._writing = self._writing, None
        if writing:
            writing.__exit__(InterruptedError, InterruptedError(), None)

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind:
            self.discard()
        self.close()


def _info(status: FileStatus) -> dict[str, Any]:
    return {
        "name": status.path,
        "type": "directory" if status.is_dir else "file",
        "size": status.size,
        "mtime": status.modified_ms / 1000,
        "owner": status.owner,
        "group": status.group,
        "mode": status.mode,
        "replication": status.replication,
    }
