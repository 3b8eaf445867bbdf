"""Hadoop's generic options, which every single-dash command takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from minihadoop.core.config import COMMAND_LINE, Configuration, load_configuration
from minihadoop.core.errors import UsageError

_DASHES = "\N{HYPHEN}\N{NON-BREAKING HYPHEN}\N{EN DASH}\N{EM DASH}\N{MINUS SIGN}"


class GenericOption(NamedTuple):
    value: str
    help: str
    setting: str | None = None
    adds_up: bool = False


GENERIC_OPTIONS = {
    "-D": GenericOption("NAME=VALUE", "set one setting"),
    "-conf": GenericOption("FILE", "read settings from a YAML or XML file"),
    "-fs": GenericOption("URI", "use this default file system", "fs.defaultFS"),
    "-jt": GenericOption("local|HOST:PORT", "say who runs jobs", "mapreduce.jobtracker.address"),
    "-files": GenericOption("A,B", "give tasks these files", "mapreduce.job.cache.files", True),
    "-archives": GenericOption("A,B", "give tasks these, unpacked", "mapreduce.job.cache.archives", True),
    "-libjars": GenericOption("A,B", "add these to the class or import path", "tmpjars", True),
}


def plain_dash(word: str) -> str:
    """Undo what slides and word processors do to a leading hyphen."""
    return "-" + word[1:] if len(word) > 1 and word[0] in _DASHES else word


def is_generic_option(word: str) -> bool:
    word = plain_dash(word)
    return word in GENERIC_OPTIONS or (word.startswith("-D") and "=" in word)


def parse_generic_options(
    args: Sequence[str], conf: Configuration | None = None
) -> tuple[Configuration, list[str]]:
    """Apply the leading generic options to `conf` (else the site's); return it and the other arguments."""
    conf = load_configuration() if conf is None else conf
    rest = list(args)
    given: list[tuple[str, str]] = []
    while rest and is_generic_option(rest[0]):
        flag = plain_dash(rest.pop(0))
        if flag not in GENERIC_OPTIONS:
            given.append(("-D", flag[2:]))
        elif rest:
            given.append((flag, rest.pop(0)))
        else:
            raise UsageError(f"{flag} needs a value: {flag} {GENERIC_OPTIONS[flag].value}")
    for flag, value in sorted(given, key=lambda pair: pair[0] != "-conf"):  # files first, so that -D wins
        option = GENERIC_OPTIONS[flag]
        if option.setting:
            earlier = conf.get_list(option.setting) if option.adds_up else []
            conf.set(option.setting, [*earlier, value], COMMAND_LINE)
        elif flag == "-conf":
            conf.load_file(value)
        else:
            name, equals, text = value.partition("=")
            if not (equals and name.strip()):
                raise UsageError(f"-D needs NAME=VALUE with no spaces around the =, but got {value!r}")
            conf.set(name.strip(), text, COMMAND_LINE)
    return conf, rest


def generic_options_help() -> str:
    rows = (f"  {flag + ' ' + option.value:<22}{option.help}" for flag, option in GENERIC_OPTIONS.items())
    return "\n".join(["Generic options, before the other arguments:", *rows])
