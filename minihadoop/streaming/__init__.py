"""Hadoop Streaming: any program that reads and prints lines is a mapper, combiner or reducer."""
