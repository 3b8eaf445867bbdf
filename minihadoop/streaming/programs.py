"""From `-mapper 'python mapper.py'` to the words that a task runs, forgiving what trips beginners."""

from __future__ import annotations

import os
import shutil
from codecs import BOM_UTF8
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import NamedTuple

from minihadoop.core.config import Configuration
from minihadoop.core.errors import UsageError, warn
from minihadoop.fs.resolve import resolve
from minihadoop.runtime.modes import DASK, mode_of
from minihadoop.runtime.side_files import SideFile
from minihadoop.streaming.commands import (
    INTERPRETERS_BY_SUFFIX,
    is_python,
    needs_plain_text,
    program_place,
    script_place,
    shebang,
    split_command,
)
from minihadoop.streaming.pythons import find_python2, find_python3, is_python2

_LARGEST_SCRIPT = 4 << 20


class Program(NamedTuple):
    role: str
    typed: str
    words: list[str]
    hints: list[str]  # what is known to be wrong with it, for when it fails
    origin: str  # the folder that the job was submitted from


class Programs:
    """Prepares the commands of one job. The user's own files are only ever read."""

    def __init__(self, conf: Configuration, side_files: Sequence[SideFile], cleanup: ExitStack) -> None:
        self._conf, self._cleanup = conf, cleanup
        self._strict = conf.get_bool("minihadoop.strict")
        self._remote = mode_of(conf) == DASK
        self._shipped = {file.name: file for file in side_files}
        self._hints: list[str] = []
        self._noted: set[str] = set()
        self.more_files: list[str] = []

    def is_file(self, word: str) -> bool:
        return word in self._shipped or os.path.exists(word)

    def prepare(self, role: str, command: str) -> Program:
        if not (typed := split_command(command)):
            raise UsageError(f"-{role} names no program.")
        self._hints = []
        words = self._repaired(typed)
        return Program(role, command, typed if self._strict else words, self._hints, os.getcwd())

    def _repaired(self, words: list[str]) -> list[str]:
        place = script_place(words)
        launcher, name, arguments = words[:place], words[place], words[place + 1 :]
        script, source = self._find(name, is_program=place == program_place(words))
        clean = source.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
        if launcher:
            launcher[0], _ = self._find(launcher[0], is_program=True)
        elif source:
            launcher = self._interpreter_of(name, source, clean)
        else:
            return [script, *arguments]
        if is_python(launcher):
            at = program_place(launcher)
            launcher[at] = self._python(launcher[at], name, clean)
        if clean != source and needs_plain_text(launcher):
            self._forgive(f"{name} was saved as Windows saves text", "using a clean copy")
            script = self._copy(name, clean)
        elif not place and launcher == shebang(source) and _can_run(script):
            launcher = []  # nothing was wrong, so the system reads the #! line
        return [*launcher, script, *arguments]

    def _find(self, word: str, *, is_program: bool) -> tuple[str, bytes]:
        """What tasks must call a file, and its text if it is a script."""
        first, _, inside = os.path.normpath(word).partition("/")
        if file := self._shipped.get(first):
            return word, b"" if file.unpack else self._read(f"{file.uri}/{inside}" if inside else file.uri)
        path = os.path.abspath(os.path.expanduser(word))
        if (is_program and "/" not in word and shutil.which(word)) or not os.path.isfile(path):
            return word, b""
        uri = "file:" + path
        name = next((name for name, file in self._shipped.items() if file.uri == uri), None)
        if os.path.isabs(word):
            return name if name and self._remote else word, self._read(uri)
        if name:
            self._forgive(f"tasks know {word} only as {name}", "using that name")
            return name, self._read(uri)
        self._forgive(f"{word} was not shipped with -file", "using it all the same")
        return self._reach(path), self._read(uri)

    def _interpreter_of(self, name: str, source: bytes, clean: bytes) -> list[str]:
        if not _can_run(name):
            self._forgive(f"{name} has no execute bit", "running it all the same")
        if words := shebang(clean):
            if words != shebang(source) and not needs_plain_text(words):
                self._forgive(f"the #! line of {name} has a CRLF or a byte-order mark", "ignoring that")
            return words
        if interpreter := INTERPRETERS_BY_SUFFIX.get(os.path.splitext(name)[1]):
            self._forgive(f"{name} has no #! line, so a shell would read it", f"using {interpreter}")
        return [interpreter or "/bin/sh"]

    def _python(self, wanted: str, name: str, source: bytes) -> str:
        """A Python that is installed, and that can read the script."""
        if os.path.normpath(wanted).partition("/")[0] in self._shipped:
            return wanted
        absent, names_2 = not shutil.which(wanted), os.path.basename(wanted).startswith("python2")
        if absent if names_2 else is_python2(source):
            if python2 := find_python2():
                if python2 != wanted:
                    self._forgive(f"{name} is written for Python 2", f"using {python2}")
                return python2
            self._hints.append(
                f"The cause: {name} is written for Python 2, and there is no python2 here. "
                "Convert it to Python 3, where print is a function: print(...)"
            )
        if absent and not names_2:  # Python 3 might run such a script, and divide differently
            self._forgive(f"there is no {wanted} here", f"using {find_python3()}")
            return find_python3()
        return wanted

    def _read(self, uri: str) -> bytes:
        """Nothing for a binary, or for what is not a file."""
        path = resolve(uri, self._conf)
        with suppress(OSError), path.fs.open(path.path) as file:
            if b"\0" not in (head := file.read(512)) and path.status().size <= _LARGEST_SCRIPT:
                return head + file.read()
        return b""

    def _copy(self, name: str, text: bytes) -> str:
        from tempfile import TemporaryDirectory

        folder = self._cleanup.enter_context(TemporaryDirectory(prefix="minihadoop-"))
        with open(path := os.path.join(folder, os.path.basename(name)), "wb") as file:
            file.write(text)
        return self._reach(path)

    def _reach(self, path: str) -> str:
        """Tasks on this machine can use a file where it lies, beside the modules that it imports."""
        if not self._remote or self._strict:
            return path
        name = f"{len(self.more_files)}-{os.path.basename(path)}"
        self.more_files.append(f"{path}#{name}")
        return name

    def _forgive(self, fault: str, remedy: str) -> None:
        if self._strict:
            self._hints.append(f"The likely cause, which strict mode does not forgive: {fault}.")
        elif fault not in self._noted:
            self._noted.add(fault)
            warn(f"Note: {fault}; {remedy}. A real cluster would not forgive this.")


def _can_run(script: str) -> bool:
    return not os.path.isabs(script) or os.access(script, os.X_OK)  # a shipped copy always can
