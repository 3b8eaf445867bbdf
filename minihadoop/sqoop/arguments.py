"""Reading a tool's command line as Sqoop does, and as slides misprint it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from minihadoop.core.config import Configuration
from minihadoop.core.errors import MinihadoopError
from minihadoop.core.options import is_generic_option, parse_generic_options, plain_dash
from minihadoop.sqoop.options import GROUPS, REFUSED, TOOLS, Option, flag, options_of

_CURLY = "\u2018\u2019\u201c\u201d"  # the quotes of slides and blogs, which a shell leaves in


class Arguments(dict[str, str]):
    """The options given to a tool, by long name. A switch has the empty value."""

    conf: Configuration

    def names(self, option: str) -> list[str]:
        """A comma-separated value."""
        names = [name.strip() for name in self.get(option, "").split(",") if name.strip()]
        if option in self and not names:
            raise MinihadoopError(f"{flag(option)} needs at least one name.")
        return names

    def number(self, option: str, default: int, highest: int) -> int:
        text = self.get(option, str(default)).strip()
        if not (re.fullmatch("[0-9]{1,9}", text) and 1 <= int(text) <= highest):
            raise MinihadoopError(f"{flag(option)} needs a whole number from 1 to {highest}, not {text!r}.")
        return int(text)

    def choice(self, option: str, *choices: str) -> str | None:
        if option in self and self[option].lower() not in choices:
            raise MinihadoopError(f"{flag(option)} must be {' or '.join(choices)}, not {self[option]!r}.")
        return self[option].lower() if option in self else None

    def exclude(self, option: str, *others: str) -> None:
        for other in others:
            if option in self and other in self:
                raise MinihadoopError(f"{flag(option)} and {flag(other)} cannot be used together.")

    def require(self, option: str, *others: str) -> None:
        for other in others:
            if option in self and other not in self:
                raise MinihadoopError(f"{flag(option)} needs {flag(other)} as well.")


def option_name(word: str) -> str:
    """What follows the dashes, of which Sqoop takes one or two. Empty if the word has none."""
    match = re.match(r"-[-\N{EN DASH}]?([^=]*)", plain_dash(word))
    return match[1] if match else ""


def parse(tool: str, words: Sequence[str]) -> Arguments:
    known = {name: option for option in options_of(tool) for name in (option.name, option.short) if name}
    arguments, generic, previous = Arguments(), [], tool
    rest = iter(words)
    for word in rest:
        if word.strip() in ("--", ""):
            continue
        if is_generic_option(word):
            generic += [word] if "=" in word else [word, _value(word, rest, known)]
            continue
        word = re.sub(r"^-m(?=\d)", "-m=", word)
        option = known.get(option_name(word))
        if option is None:
            raise MinihadoopError(_why_not(tool, word, previous, known))
        _, equals, value = word.partition("=")
        if equals and not option.value:
            raise MinihadoopError(f"{flag(option.name)} takes no value.")
        if option.value and not equals:
            value = _value(flag(option.name), rest, known)
        if option.name != "password" and len(value) > 1 and value[0] in _CURLY and value[-1] in _CURLY:
            value = value[1:-1]
        if arguments.setdefault(option.name, value) != value:
            raise MinihadoopError(f"{flag(option.name)} is given twice, with different values.")
        previous = flag(option.name)
    for name in () if "help" in arguments else ("connect", *TOOLS[tool].required):
        if name not in arguments:
            raise MinihadoopError(
                f"sqoop {tool} needs {flag(name)} {known[name].value}. See: sqoop help {tool}"
            )
    arguments.conf, _ = parse_generic_options(generic)
    return arguments


def _value(option: str, rest: Iterator[str], known: dict[str, Option]) -> str:
    value = next(rest, None)
    if value is None or (value.startswith("--") and option_name(value) in known):
        raise MinihadoopError(f"{option} needs a value.")
    return value


def _why_not(tool: str, word: str, previous: str, known: dict[str, Option]) -> str:
    """Only what is plainly an option's name is repeated, since a stray word may be part of a password."""
    name = option_name(word)
    if not name:
        hint = "Put a value that has spaces in straight quotes, ' or \"."
        hint = "It asks for the password." if previous == "-P" else hint
        return f"Unexpected argument after {previous}. {hint}"
    for parts, reason in REFUSED.items():
        if re.fullmatch("[a-z2-]+", name) and any(part in name for part in parts):
            return f"--{name} is not supported: {reason}."
    if any(name in (option.name, option.short) for group in GROUPS.values() for option in group):
        return f"sqoop {tool} does not take {flag(name)}. See: sqoop help {tool}"
    from difflib import get_close_matches

    if word.startswith("-p") or (name.startswith("password") and name not in known):
        return "Unrecognized argument. Give a password with --password PASSWORD, -P or --password-file PATH."
    nearest = get_close_matches(name, known, n=1)
    hint = f"Did you mean {flag(nearest[0])}?" if nearest else f"See: sqoop help {tool}"
    return f"Unrecognized argument: {flag(name.split()[0] if name.strip() else name)}. {hint}"


def expand_options_files(words: Sequence[str]) -> list[str]:
    """Put each file's arguments in the place of its `--options-file`."""
    expanded: list[str] = []
    rest = iter(words)
    for word in rest:
        if option_name(word) == "options-file" and expanded[-1:] != ["--password"]:
            expanded += _read_options(word.partition("=")[2] or _value("--options-file", rest, {}))
        else:
            expanded.append(word)
    return expanded


def _read_options(path: str) -> list[str]:
    """One argument to a line. `#` starts a comment line, and a final backslash continues a line."""
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        lines = [line.strip() for line in file]
    words: list[str] = []
    pending = ""
    for line in lines:
        if line.endswith("\\") and not line.startswith("#"):
            pending += line[:-1]
        elif line and not line.startswith("#"):
            # Sqoop wants an option and its value on two lines, but people write them on one.
            together = None if pending else re.fullmatch(r"(--[a-z-]+|-[meD])\s+(.+)", line)
            words += map(_unquoted, together.groups() if together else [pending + line])
            pending = ""
    if pending:
        raise MinihadoopError(f"The options file {path} ends with a backslash, but no line follows.")
    if "options-file" in map(option_name, words):
        raise MinihadoopError(f"The options file {path} names another. Give both on the command line.")
    return words


def _unquoted(word: str) -> str:
    quote = word[0]
    whole = len(word) > 1 and quote in "'\"" and word[-1] == quote
    return word[1:-1] if whole else word
