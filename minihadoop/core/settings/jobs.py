"""Settings of jobs and their tasks."""

from minihadoop.core.settings.setting import Setting

SETTINGS = [
    Setting("mapreduce.jobtracker.address", None, str, "Who runs jobs.", ("mapred.job.tracker",)),
]
