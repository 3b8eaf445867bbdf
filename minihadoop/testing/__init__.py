"""Test a mapper, a reducer or both on a few records, after MRUnit."""

from minihadoop.testing.drivers import MapDriver, MapReduceDriver, ReduceDriver

__all__ = ["MapDriver", "MapReduceDriver", "ReduceDriver"]
