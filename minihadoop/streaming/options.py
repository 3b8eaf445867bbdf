"""Streaming's command line. Generic options may stand anywhere in it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from minihadoop.core.config import COMMAND_LINE, Configuration
from minihadoop.core.errors import MinihadoopError, UsageError, warn
from minihadoop.core.options import (
    GENERIC_OPTIONS,
    generic_options_help,
    is_generic_option,
    parse_generic_options,
    plain_dash,
)
from minihadoop.streaming.commands import CURLY_QUOTES


class Option(NamedTuple):
    value: str  # empty for a switch; with "..." if several may follow
    help: str
    generic: str = ""  # the generic option that it is an older spelling of


OPTIONS = {
    "-input": Option("PATH...", "files, folders or globs to read"),
    "-output": Option("FOLDER", "a new folder for the result"),
    "-mapper": Option("COMMAND", "the program that reads the input's lines"),
    "-combiner": Option("COMMAND", "the program that shrinks a mapper's sorted lines"),
    "-reducer": Option("COMMAND", "the program that reads the sorted lines; or NONE, or aggregate"),
    "-numReduceTasks": Option("N", "how many reducers; 0 leaves the mappers' lines unsorted"),
    "-file": Option("PATH...", "give tasks these local files"),
    "-cmdenv": Option("NAME=VALUE...", "set variables for the programs"),
    "-partitioner": Option("CLASS", "KeyFieldBasedPartitioner or HashPartitioner"),
    "-inputformat": Option("CLASS", "TextInputFormat, KeyValueTextInputFormat or NLineInputFormat"),
    "-outputformat": Option("CLASS", "TextOutputFormat"),
    "-lazyOutput": Option("", "leave out empty part files"),
    "-io": Option("text", "what the programs read and print"),
    "-verbose": Option("", "print the job's settings"),
    "-jobconf": Option("NAME=VALUE...", "the same as -D", "-D"),
    "-cacheFile": Option("URI#NAME...", "the same as -files", "-files"),
    "-cacheArchive": Option("URI#NAME...", "the same as -archives", "-archives"),
}
_UNSUPPORTED = {
    "-inputreader": "For records other than lines, set textinputformat.record.delimiter.",
    "-background": "End the command with & instead.",
    "-mapdebug": "A failed program's stderr is printed without it.",
    "-reducedebug": "A failed program's stderr is printed without it.",
}
_COMMANDS = [flag for flag, option in OPTIONS.items() if option.value == "COMMAND"]


class Options(NamedTuple):
    conf: Configuration
    given: dict[str, list[str]]

    def has(self, flag: str) -> bool:
        return flag in self.given

    def all(self, flag: str) -> list[str]:
        return self.given.get(flag, [])

    def one(self, flag: str) -> str:
        """Empty if the option was not given."""
        return next(iter(self.all(flag)), "")


def usage() -> str:
    rows = (f"  {flag + ' ' + option.value:<27}{option.help}" for flag, option in OPTIONS.items())
    synopsis = "Usage: minihadoop streaming -input PATH -output FOLDER -mapper COMMAND -reducer COMMAND ..."
    return "\n".join([synopsis, "", *rows, "", "Generic options:", *generic_options_help().split("\n")[1:]])


def parse_options(args: Sequence[str]) -> Options:
    generic: list[str] = []
    given: dict[str, list[str]] = {}
    rest = _join_curly_quoted(list(args))
    while rest:
        flag, values = _take_option(rest)
        if flag not in OPTIONS:
            generic += [flag, *values]
        elif OPTIONS[flag].generic:
            generic += (word for value in values for word in (OPTIONS[flag].generic, value))
        else:
            given.setdefault(flag, []).extend(values)
    options = Options(parse_generic_options(generic)[0], given)
    _check(options)
    if options.has("-numReduceTasks"):
        options.conf.set("mapreduce.job.reduces", options.one("-numReduceTasks"), COMMAND_LINE)
    return options


def _join_curly_quoted(words: list[str]) -> list[str]:
    """Blogs curl the quotes around a command, and the shell then splits it and leaves them in."""
    for at, word in enumerate(words):
        if at and _flag(words[at - 1]) in _COMMANDS and (closing := CURLY_QUOTES.get(word[:1])):
            end = next((end for end in range(at, len(words)) if words[end].endswith(closing)), 0)
            if end:
                words[at : end + 1] = [" ".join(words[at : end + 1])]
    return words


def _take_option(rest: list[str]) -> tuple[str, list[str]]:
    """Remove the first option and its values."""
    word = rest.pop(0)
    flag = _flag(word)
    if flag in _UNSUPPORTED:
        raise MinihadoopError(f"{flag} is not supported. {_UNSUPPORTED[flag]}")
    if not (flag in OPTIONS or is_generic_option(flag)):
        raise UsageError(_unrecognized(word))
    option = OPTIONS.get(flag) or GENERIC_OPTIONS.get(flag)
    wanted = option.value if option else ""
    values = []
    while rest and not _flag(rest[0]):
        values.append(rest.pop(0))
    if wanted and not values:
        raise UsageError(f"{flag} needs a value: {flag} {wanted}")
    if any(not value.strip(" ") and value for value in values):
        raise UsageError(f"A lone space follows {flag}. Is there a space after a \\ that ends a line?")
    if len(values) > bool(wanted) and not wanted.endswith("..."):
        joined = "commas and no spaces" if wanted == "A,B" else 'plain quotes ("...") around them'
        remedy = f" Several words that are one value need {joined}." if wanted else ""
        raise UsageError(f"Unexpected argument {values[bool(wanted)]!r} after {flag}.{remedy}")
    return flag, values


def _flag(word: str) -> str:
    """The option that a word is, with one dash; or nothing if it is a value."""
    word = plain_dash(word)
    return word.removeprefix("-") if word.startswith("--") else word if word.startswith("-") else ""


def _unrecognized(word: str) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(word, [*OPTIONS, *GENERIC_OPTIONS], n=1)
    return f"Unrecognized option: {word if word.strip() else repr(word)}" + (
        f". Did you mean {nearest[0]}?" if nearest else ""
    )


def _check(options: Options) -> None:
    if absent := [flag[1:] for flag in ("-input", "-output") if not options.one(flag)]:
        raise UsageError(f"Missing required option{'s' * (len(absent) > 1)}: {', '.join(absent)}")
    for flag, values in options.given.items():
        if OPTIONS[flag].value.endswith("..."):
            continue
        if "" in values:
            raise UsageError(f"The value of {flag} is empty. Is a shell variable not set?")
        if len(set(values)) > 1:
            warn(f"{flag} is given more than once. As in Hadoop, the first counts: {values[0]}")
    for name, value in options.conf.items():
        if name.endswith("separator") and value in ("\\t", "t"):
            warn(
                f"{name} is {value} letter for letter, as in Hadoop. For a tab, write $'\\t' or leave it out."
            )
    for pair in options.all("-cmdenv"):
        if pair.find("=") < 1:
            raise UsageError(f"-cmdenv needs NAME=VALUE, but got {pair!r}")
    if options.one("-io").lower() not in ("", "text"):
        raise MinihadoopError(f"-io {options.one('-io')} is not supported. Programs read and print text.")
