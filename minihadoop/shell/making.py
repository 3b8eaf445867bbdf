"""-mkdir, -touch, -touchz and -truncate."""

from __future__ import annotations

import errno
import time

from minihadoop.core.errors import MinihadoopError, UsageError
from minihadoop.fs.paths import Path
from minihadoop.shell.command import Command, Item, path_error
from minihadoop.shell.destinations import require_parent, will_appear
from minihadoop.store.schema import now_ms


def mkdir(command: Command) -> None:
    def make(item: Item) -> None:
        path, parent = item.path, item.path.parent
        if item.found and not item.is_dir:
            raise path_error(errno.ENOTDIR, path)
        if "-p" not in command.flags:
            if item.found and not _was_provided(path):
                raise path_error(errno.EEXIST, path)
            if not (will_appear(parent) or parent.exists()):
                raise path_error(errno.ENOENT, parent._replace(shown=parent.uri))
        if not item.found:
            path.fs.mkdirs(path.path)

    command.change_each(command.expand(command.args, allow_missing=True), make)


def touchz(command: Command) -> None:
    def make(item: Item) -> None:
        if not item.found:
            _create_empty(item.path)
        elif item.file.size:
            raise MinihadoopError(f"`{item.path}': Not a zero-length file")
        else:
            item.path.fs.set_times(item.path.path, now_ms(), now_ms())

    command.change_each(command.expand(command.args, allow_missing=True), make)


def touch(command: Command) -> None:
    flags = command.flags
    when = _parse_time(flags["-t"]) if "-t" in flags else now_ms()
    modified = when if "-m" in flags or "-a" not in flags else None
    accessed = when if "-a" in flags or "-m" not in flags else None

    def stamp(item: Item) -> None:
        if not item.found and "-c" not in flags:
            _create_empty(item.path)
        if item.found or ("-t" in flags and "-c" not in flags):
            item.path.fs.set_times(item.path.path, modified, accessed)

    command.change_each(command.expand(command.args, allow_missing=True), stamp)


def truncate(command: Command) -> None:
    length = command.number(command.args[0], "length", 0)

    def cut(item: Item) -> None:
        if length > item.file.size:
            raise UsageError(
                "Cannot truncate to a larger file size. "
                f"Current size: {item.file.size}, truncate size: {length}."
            )
        item.path.fs.truncate(item.path.path, length)
        print(f"Truncated {item.path} to length: {length}")

    command.each(command.expand(command.args[1:]), cut)


def _was_provided(folder: Path) -> bool:
    """A tutorial's `-mkdir /user/me` must not fail because the store was helpful first."""
    if not will_appear(folder):
        return False
    ask = getattr(folder.fs, "was_provided", None)  # a remote store cannot say
    return ask is None or bool(ask(folder.path))


def _create_empty(path: Path) -> None:
    require_parent(path)
    with path.fs.create(path.path):
        pass


def _parse_time(text: str) -> int:
    try:
        return int(time.mktime(time.strptime(text, "%Y%m%d:%H%M%S"))) * 1000
    except (ValueError, OverflowError):
        raise UsageError(
            f"Unable to parse the specified timestamp {text}. The expected format is yyyyMMdd:HHmmss"
        ) from None
