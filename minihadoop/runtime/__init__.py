"""Run a job's tasks: schedule them, launch them, record them and publish their output."""
