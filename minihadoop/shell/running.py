"""From a command line to a verb's function."""

from __future__ import annotations

import sys

from minihadoop.core.config import Configuration
from minihadoop.core.errors import MinihadoopError, UsageError
from minihadoop.core.options import plain_dash
from minihadoop.shell.command import Command
from minihadoop.shell.verbs import OLD_VERBS, UNSUPPORTED, VERBS, Verb, usage_of


def run_shell(args: list[str], conf: Configuration) -> int:
    """Run one verb and return its exit code. `args` are those after the generic options."""
    typed, *words = args
    name = plain_dash(typed).removeprefix("-")
    command = Command(name, conf)
    if name in OLD_VERBS:
        name, flag, advice = OLD_VERBS[name]
        words.insert(0, flag)
        command.warn(f"DEPRECATED: Please use '{advice}' instead.")
    if name not in VERBS and name not in UNSUPPORTED:
        from minihadoop.shell.helping import unknown_verb

        print(unknown_verb(typed), file=sys.stderr)
        return UsageError.exit_code
    try:
        with command.going_on():
            _refuse_if_unsupported(name)
            command.flags, command.args = _parse(name, VERBS[name], words)
            module, _, function = VERBS[name].function.partition(".")
            getattr(__import__(f"minihadoop.shell.{module}", fromlist=[function]), function)(command)
    except UsageError as error:
        print(f"-{command.name}: {error}", file=sys.stderr)
        print(f"Usage: hadoop fs [generic options] {usage_of(name)}", file=sys.stderr)
        return error.exit_code
    return int(command.failed)


def _parse(name: str, verb: Verb, words: list[str]) -> tuple[dict[str, str], list[str]]:
    """Flags come first, one to a word, as in Hadoop."""
    flags: dict[str, str] = {}
    operands = list(words)
    while operands and (flag := plain_dash(operands[0])).startswith("-") and flag != "-":
        declared = next((each for each in verb.flags if flag in each.split()[0].split("|")), None)
        if flag == "--":
            del operands[0]
            break
        if declared and " " in declared:
            if len(operands) < 2:
                raise UsageError(f"{flag} needs a value: {declared}")
            flags[flag] = operands.pop(1)
        elif declared:
            flags[declared.split("|")[0]] = ""
        elif name == "cp" and flag.startswith("-p"):
            flags["-p"] = flag[2:]
        elif verb.dashed_operands:
            break
        else:
            _refuse_if_unsupported(f"{name} {flag}")
            raise UsageError(f"Illegal option {flag}")
        del operands[0]
    if len(operands) < verb.least:
        raise UsageError(f"Not enough arguments: expected {verb.least} but got {len(operands)}")
    if verb.most is not None and len(operands) > verb.most:
        raise UsageError(f"Too many arguments: expected {verb.most} but got {len(operands)}")
    return flags, operands


def _refuse_if_unsupported(words: str) -> None:
    if words in UNSUPPORTED:
        raise MinihadoopError(f"minihadoop does not support {UNSUPPORTED[words]} (-{words})")
