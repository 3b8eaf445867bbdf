"""Sqoop: moving tables between a database and files, with map-only jobs."""
