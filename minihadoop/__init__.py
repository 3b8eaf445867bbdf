"""Hadoop's command line and MapReduce in Python."""
