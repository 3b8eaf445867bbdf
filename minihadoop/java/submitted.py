"""What the local job runner's copy of a job's settings says about the job."""

from __future__ import annotations

import filecmp
import os
import re
from contextlib import suppress
from glob import escape, glob
from html import unescape
from urllib.parse import unquote

from minihadoop.java.site import local_folder


class Submitted:
    """The file lasts only while the job runs. Once it is gone, every setting reads as empty."""

    def __init__(self, scratch: str, local_id: str) -> None:
        self._path, self._xml = "", ""
        for path in glob(f"{escape(local_folder(scratch))}/localRunner/*/{local_id}/{local_id}.xml"):
            with suppress(FileNotFoundError), open(path, encoding="utf-8", errors="replace") as file:
                self._path, self._xml = path, file.read()

    def is_over(self) -> bool:
        return bool(self._path) and not os.path.exists(self._path)  # if never seen, its tasks are unknown

    def text(self, name: str) -> str:
        # A search, since parsing all thousand settings would slow every job.
        found = re.search(rf"<name>{re.escape(name)}</name>\s*<value>([^<]*)", self._xml)
        return unescape(found[1]) if found else ""

    def number(self, name: str) -> int:
        return int(text) if (text := self.text(name).strip()).isdecimal() else 0

    def items(self, name: str) -> list[str]:
        return re.findall(r"(?:\\.|[^,])+", self.text(name))

    def hidden_side_file(self) -> str | None:
        """Tasks share the working folder, where a file with a cached one's name is left in place."""
        uris, copies = self.items("mapreduce.job.cache.files"), self.items("mapreduce.job.cache.local.files")
        for uri, copy in zip(uris, copies, strict=False):
            name = unquote(uri.partition("#")[2] or uri.rpartition("/")[2])
            with suppress(OSError):
                if os.path.isfile(name) and not filecmp.cmp(name, copy.removeprefix("file:"), shallow=False):
                    return (
                        f"Tasks would read ./{name} instead of the cached file {uri}, which differs from it. "
                        "Move it away, or run the job from another folder."
                    )
        return None
