"""-stat and -test."""

from __future__ import annotations

import os
import re
import time

from minihadoop.core.errors import UsageError
from minihadoop.core.home import user_name
from minihadoop.fs.base import FileStatus
from minihadoop.shell.command import Command, Item
from minihadoop.shell.listing import permissions


def stat(command: Command) -> None:
    args = command.args
    template, *paths = args if len(args) > 1 and "%" in args[0] else ["%y", *args]

    def show(item: Item) -> None:
        facts = _facts(item.status)
        print(re.sub("%(.?)", lambda found: str(facts.get(found[1], found[1])), template))

    command.each(command.expand(paths), show)


def test(command: Command) -> None:
    if len(command.flags) != 1:
        raise UsageError("Only one test flag is allowed" if command.flags else "No test flag given")
    (flag,) = command.flags

    def check(item: Item) -> None:
        if not (item.found and _holds(flag, item)):
            command.failed = True

    command.each(command.expand(command.args), check)


def _holds(flag: str, item: Item) -> bool:
    status = item.status
    if flag in ("-r", "-w"):
        return _permits(item, os.R_OK if flag == "-r" else os.W_OK)
    tests = {
        "-e": True,
        "-d": status.is_dir,
        "-f": not status.is_dir,
        "-s": status.size,
        "-z": not status.size,
    }
    return bool(tests[flag])


def _permits(item: Item, access: int) -> bool:
    if ask := getattr(item.path.fs, "permits", None):
        return bool(ask(item.path.path, access))
    return bool(item.status.mode >> (6 if item.status.owner == user_name() else 0) & access)


def _facts(status: FileStatus) -> dict[str, object]:
    return {
        "a": f"{status.mode:o}",
        "A": permissions(status)[1:],
        "b": status.size,
        "F": "directory" if status.is_dir else "regular file",
        "g": status.group,
        "n": status.name,
        "o": status.block_size,
        "r": status.replication,
        "u": status.owner,
        "x": _utc(status.accessed_ms),
        "X": status.accessed_ms,
        "y": _utc(status.modified_ms),
        "Y": status.modified_ms,
    }


def _utc(ms: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(ms // 1000))
