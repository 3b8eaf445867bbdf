"""Mistakes in a job's description that would otherwise give a wrong result, or a puzzling error."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from minihadoop.core.config import Configuration
from minihadoop.core.errors import ConfigurationError, MinihadoopError
from minihadoop.mapreduce.api import Mapper

T = TypeVar("T")
_YIELDS = 0x20 | 0x80 | 0x200  # the code flags of generators and coroutines


def _each(remedy: str, *names: str) -> dict[str, str]:
    return dict.fromkeys(names, remedy)


JAVA_CLASS_SETTINGS = {
    **_each("Use Job(mapper=...).", "mapreduce.job.map.class", "mapred.mapper.class"),
    **_each("Use Job(combiner=...).", "mapreduce.job.combine.class", "mapred.combiner.class"),
    **_each("Use Job(reducer=...).", "mapreduce.job.reduce.class", "mapred.reducer.class"),
    **_each("Use Job(partitioner=...).", "mapreduce.job.partitioner.class", "mapred.partitioner.class"),
    **_each("Use Job(input_format=...).", "mapreduce.job.inputformat.class", "mapred.input.format.class"),
    **_each("Use Job(output_format=...).", "mapreduce.job.outputformat.class", "mapred.output.format.class"),
    **_each(
        "Use Job(sort_key=...).",
        "mapreduce.job.output.key.comparator.class",
        "mapred.output.key.comparator.class",
    ),
}
UNSUPPORTED_SETTINGS = {
    **_each(
        "Use Job(group_by=...).",
        "mapreduce.job.output.group.comparator.class",
        "mapred.output.value.groupfn.class",
    ),
    **_each("Choose the files with a glob.", "mapreduce.input.pathFilter.class"),
    **_each(
        "Skip bad records in the job's own code, and count them.",
        "mapreduce.input.linerecordreader.line.maxlength",
        "mapreduce.map.skip.maxrecords",
        "mapreduce.reduce.skip.maxgroups",
        "mapreduce.map.failures.maxpercent",
        "mapreduce.reduce.failures.maxpercent",
        "mapred.max.map.failures.percent",
        "mapred.max.reduce.failures.percent",
    ),
}


def refuse_settings(conf: Configuration, remedies: Mapping[str, str]) -> None:
    for name, remedy in remedies.items():
        if conf.get(name, "").strip() not in ("", "0"):
            raise ConfigurationError(f"{name} ({conf.source(name)}) is not supported. {remedy}")


def task_class(given: Callable[[], T] | None, base: type[T], role: str) -> Callable[[], T] | None:
    """A subclass of `base`, or a functools.partial that gives one its arguments."""
    if given is None:
        return None
    kind: Any = given.func if isinstance(given, partial) else given
    if not (isinstance(kind, type) and issubclass(kind, base)):
        if isinstance(kind, base):
            raise MinihadoopError(f"{role}= takes the class itself: {type(kind).__name__}, without the ().")
        shown = getattr(kind, "__name__", repr(kind))
        raise MinihadoopError(
            f"{role}= takes a subclass of minihadoop.{base.__name__}, and {shown} is not one."
        )
    method = "map" if base is Mapper else "reduce"
    for name in (method, "setup", "cleanup"):
        if getattr(getattr(getattr(kind, name), "__code__", None), "co_flags", 0) & _YIELDS:
            raise MinihadoopError(
                f"{kind.__name__}.{name} must not yield or be async. Call context.write(key, value) instead."
            )
    if all(getattr(kind, name) is getattr(base, name) for name in (method, "run")):
        for name in vars(kind):
            if name.lower() in ("map", "mapper", "reduce", "reducer", "combine", "combiner"):
                raise MinihadoopError(f"{kind.__name__}.{name} would never be called. Name it {method}.")
    return given


def function(given: T, role: str, parameters: str) -> T:
    if given is not None and not callable(given):
        raise MinihadoopError(f"{role}= takes a function of ({parameters}), and {given!r} is not one.")
    return given
