"""What to do about the failures that Java reports with a stack trace and nothing else."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator

from minihadoop.core.options import is_generic_option
from minihadoop.java.jdk import Jdk
from minihadoop.java.program import Program, nearest_class, repeats_the_class
from minihadoop.java.site import FRAMEWORK, NO_YARN


def advice(errors: str, program: Program, jdk: Jdk) -> Iterator[str]:
    """`errors` is the end of the stderr of a program that failed."""
    # Both mistakes shift the arguments, so the output directory that exists may well be the input.
    if repeats_the_class(program):
        yield (
            f"The manifest of {program.jar} already names {program.main_class}, so {program.args[0]} reached "
            "the program as its first argument. Leave it out."
        )
    elif _ignored_options(errors, program):
        yield "The program does not parse generic options (ToolRunner does). Put them in a site file instead."
    elif found := re.search(r"Output directory (.+) already exists", errors):
        yield f"{found[0]}. Remove it with: minihadoop fs -rm -r {shlex.quote(found[1])}"
    elif found := re.search(r"Input path does not exist: (hdfs:.+)", errors):
        yield f"{found[1]} is not in the store. Local files get there with: minihadoop fs -put FILE"
    if found := re.search(r"ClassNotFoundException: (?:Class )?([\w.$/]+)", errors):
        yield _missing_class(found[1], program)
    if found := re.search(r"\(wrong name: (\S+?)\)", errors):
        yield (
            f"The file of class {found[1].replace('/', '.')} must be at {found[1]}.class. "
            "`javac -d .` makes the folders of its package."
        )
    if "UnsupportedClassVersionError" in errors:
        yield (
            f"The program was compiled for a later Java than {jdk.version()} ({jdk.home}). "
            f"Compile it with `--release {jdk.version()}`, or point JAVA_HOME at the later JDK."
        )
    if "java.lang.OutOfMemoryError" in errors:
        yield "Tasks share the program's JVM. Give it more memory with: export HADOOP_HEAPSIZE_MAX=8g"


def _ignored_options(errors: str, program: Program) -> bool:
    """Whether an option was taken for the input, and what follows it for the output."""
    if len(program.args) < 2 or not is_generic_option(program.args[0]):
        return False
    option, following = (re.escape(word.strip("./")) for word in program.args[:2])
    return bool(re.search(rf"does not exist: .*/{option}\n|directory .*/{following} already exists", errors))


def _missing_class(name: str, program: Program) -> str:
    if name == NO_YARN:
        return f"The program sets {FRAMEWORK} to yarn, and Java jobs run locally. Take that line out."
    if name != program.main_class:
        return f"{name} is not on the class path. Name its jar in $HADOOP_CLASSPATH or with -libjars."
    if program.jar is None:
        return (
            f"{name} is neither a command (see: minihadoop --help) nor a class here or in $HADOOP_CLASSPATH."
        )
    nearest = nearest_class(program)
    return f"{program.jar} has no class {name}." + (f" Did you mean {nearest}?" if nearest else "")
