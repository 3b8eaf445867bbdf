"""Say why a program failed: its exit code, the end of its stderr, and the likely cause."""

from __future__ import annotations

import errno
import os
import re
import signal

from minihadoop.core.errors import MinihadoopError
from minihadoop.streaming.programs import Program

_SHELL_SIGNS = {"|", "||", "&&", ";", "<", ">", ">>"}
_PYTHON_2 = re.compile(
    r"name '(xrange|raw_input|unicode|long|basestring)' is not defined"
    r"|attribute '(iter(items|keys|values)|has_key)'"
    r'|Did you mean "print\(<message>'
)
_ABSENT = re.compile(r"No module named '(\w+)'|No such file or directory: '(.+)'|([^\s:]+): No such file")


def cannot_start(program: Program, error: OSError) -> MinihadoopError:
    name, hints = program.words[0], list(program.hints)
    if error.errno == errno.E2BIG:
        hints.append("A setting is too long for the environment. Add: -D stream.jobconf.truncate.limit=20000")
    elif error.errno == errno.ENOENT and not hints:
        hints.append(
            "The program on its #! line does not exist."
            if os.path.exists(name)
            else "It is neither on the PATH nor among the files given with -file or -files."
        )
    heading = f'Cannot run program "{name}" as the {program.role}: {error.strerror}'
    return MinihadoopError("\n".join([heading, *hints]))


def failed(program: Program, code: int, stderr: str, *, had_input: bool) -> MinihadoopError:
    how = f"{128 - code} ({signal.strsignal(-code)})" if code < 0 else str(code)
    lines = [f"The {program.role}'s subprocess failed with code {how}: {program.typed}"]
    lines += ["Its stderr:", stderr] if stderr else ["It wrote nothing to stderr."]
    if not had_input:
        lines.append("It was given no lines at all, which a reducer must allow for.")
    return MinihadoopError("\n".join([*lines, *(program.hints or _guesses(program, code, stderr))]))


def _guesses(program: Program, code: int, stderr: str) -> list[str]:
    if _SHELL_SIGNS.intersection(program.words):
        return [f"No shell reads the command. For pipes and the like, use: -{program.role} \"sh -c '...'\""]
    if code == 1 and not stderr and os.path.basename(program.words[0]).endswith("grep"):
        return ["grep exits with 1 if nothing matches. Add: -D stream.non.zero.exit.is.failure=false"]
    if _PYTHON_2.search(stderr):
        return ["This looks like Python 2 code, run by Python 3. Convert it, or run it with python2."]
    for module, *files in _ABSENT.findall(stderr):
        for name in [module + ".py", module] if module else filter(None, files):
            if os.path.exists(os.path.join(program.origin, name)) and not os.path.exists(name):
                return [f"{name} is in your folder, but a task sees only what is shipped with -files."]
    return []
