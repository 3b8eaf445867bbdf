"""The steps of a job, as the local job runner logs them."""

from __future__ import annotations

import re
from enum import Enum
from typing import NamedTuple

from minihadoop.java.events import Event


class Kind(Enum):
    """Each is a logger and the pattern of its message."""

    WATCHED = "mapreduce.Job", r"Running job: job_(?P<job>local\w+)"
    PROGRESS = "mapreduce.Job", r" map (?P<text>\d+% reduce \d+)%"
    SUCCEEDED = "mapreduce.Job", r"Job job_(?P<job>local\w+) completed successfully"
    GAVE_UP = "mapreduce.Job", r"Job job_(?P<job>local\w+) failed with state .*"
    FAILED = "mapred.LocalJobRunner", r"job_(?P<job>local\w+)"  # with the exception
    STUCK = "mapred.LocalJobRunner", r"Failed to createOutputCommitter"  # the driver would wait for ever
    TASK_STARTED = "mapred.LocalJobRunner", r"Starting task: (?P<text>attempt_(?P<job>local\d+_\d+)_\w+)"
    TASK_FINISHED = "mapred.LocalJobRunner", r"Finishing task: (?P<text>attempt_(?P<job>local\d+_\d+)_\w+)"
    SPLIT = "mapred.MapTask", r"Processing split: (?P<text>.*)"
    COUNTERS = "mapred.Task", r"Final Counters for attempt_(?P<job>local\d+_\d+)_\w+: (?P<text>.*)"


FOLLOWED = {kind.value[0] for kind in Kind}


class Step(NamedTuple):
    kind: Kind
    job: str  # the runner's own id, if the message has it
    text: str


def step_in(event: Event) -> Step | None:
    for kind in Kind:
        logger, pattern = kind.value
        if event.source == logger and (found := re.fullmatch(pattern, event.message, re.DOTALL)):
            fields = found.groupdict()
            return Step(kind, f"job_{fields['job']}" if "job" in fields else "", fields.get("text", ""))
    return None
