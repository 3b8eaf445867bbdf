"""mrjob and Luigi, unmodified, drive the shims as they would a cluster."""

import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support import missing

MRJOB = """
from mrjob.job import MRJob
from mrjob.step import MRStep


class MostUsed(MRJob):
    SORT_VALUES = True

    def steps(self):
        return [MRStep(mapper=self.words, combiner=self.add, reducer=self.total), MRStep(reducer=self.top)]

    def words(self, _, line):
        if line == "poison":
            raise ValueError("cannot count poison")
        for word in line.split():
            self.increment_counter("text", "words")
            yield word, 1

    def add(self, word, counts):
        yield word, sum(counts)

    def total(self, word, counts):
        yield None, (sum(counts), word)

    def top(self, _, pairs):
        self.increment_counter("text", "winners")
        yield max(pairs)


if __name__ == "__main__":
    MostUsed.run()
"""
LUIGI = """
import luigi
import luigi.contrib.hadoop
from luigi.contrib.hdfs import HdfsTarget


class Text(luigi.Task):
    def output(self):
        return HdfsTarget("/tmp/luigi/text")

    def run(self):
        with self.output().open("w") as file:
            file.write("to be or\\nnot to be\\n")


class Count(luigi.contrib.hadoop.JobTask):
    n_reduce_tasks = 2

    def requires(self):
        return Text()

    def output(self):
        return HdfsTarget("/tmp/luigi/counts")

    def mapper(self, line):
        for word in line.split():
            self.incr_counter("text", "words", 1)
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)
"""


@pytest.fixture
def run_mrjob(hadoop_shell):
    if sys.version_info >= (3, 12):
        pytest.skip("mrjob needs Python 3.11 or older")
    if not find_spec("mrjob"):
        missing("mrjob")

    def run(text, code):
        Path("most_used.py").write_text(MRJOB)
        Path("text").write_text(text)
        return hadoop_shell()("python most_used.py --no-conf -r hadoop text", code)

    return run


def test_mrjob_runs_two_steps_with_a_combiner_and_reports_counters(run_mrjob):
    run = run_mrjob("b a b\nc b a\n", 0)
    assert run.stdout == '3\t"b"\n'
    for counter in ("\ttext\n\t\twords=6\n", "\ttext\n\t\twinners=1\n", "Combine output records=3\n"):
        assert counter in run.stderr


def test_mrjob_reports_the_cause_of_a_failure(run_mrjob):
    cause = run_mrjob("poison\n", 1).stderr.partition("Probable cause of failure:")[2]
    assert "ValueError: cannot count poison" in cause
    assert "Input file: hdfs:" in cause


def test_luigi_runs_a_job_task_between_hdfs_targets(hadoop_shell):
    if not find_spec("luigi"):
        missing("luigi")
    Path("count.py").write_text(LUIGI)
    Path("luigi.cfg").write_text("[hadoop]\nstreaming-jar=hadoop-streaming.jar\n")
    sh = hadoop_shell()
    assert "words=6" in sh("python -m luigi --module count Count --local-scheduler").stderr
    assert sh("hadoop fs -cat '/tmp/luigi/counts/part-*' | sort").stdout == "be\t2\nnot\t1\nor\t1\nto\t2\n"
