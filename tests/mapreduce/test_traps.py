import gzip
import re
from pathlib import Path

import numpy as np
import pytest

from minihadoop import Job, JobFailed, Mapper, Reducer
from tests.jobs_support import LOCAL, parts, run_locally

TINY_BUFFER = {"mapreduce.task.io.sort.mb": 0.0001}


def writing(*records):
    class Writes(Mapper):
        def map(self, offset, line, context):
            for record in records:
                context.write(*record)

    return Writes


class Show(Reducer):
    def reduce(self, key, values, context):
        context.write(ascii(key), ascii(list(values)))


class Lines(Mapper):
    def map(self, offset, line, context):
        context.write(offset, ascii(line))


def test_keys_may_hold_newlines_nuls_and_trailing_blanks():
    mapper = writing(("a\0", 1), ("a\n", 2), ("a ", 3), ("a", 4), ("a\0", 5))
    assert (
        run_locally("x", mapper=mapper, reducer=Show)
        == "'a'\t[4]\n'a\\x00'\t[1, 5]\n'a\\n'\t[2]\n'a '\t[3]\n"
    )


@pytest.mark.parametrize("last", [[], [True, 1], [1.0], [[1], 1]])
@pytest.mark.parametrize("repeated", [1, 300, "a", b"", None, (1, "a")])
def test_values_keep_their_places_and_types_after_a_repeated_one(repeated, last):
    values = [repeated] * 3 + last
    mapper = writing(*(("k", value) for value in values))
    assert run_locally("x", mapper=mapper, reducer=Show) == f"'k'\t{values!a}\n"


@pytest.mark.parametrize("reducers", [0, 1])
def test_a_value_changed_after_write_stays_as_it_was_written(reducers):
    class Reuses(Mapper):
        def map(self, offset, line, context):
            inner = [1]
            for value in (inner, (inner, 0), [inner], {"k": inner}):
                context.write("k", value)
            inner.append(2)

    assert run_locally("x", mapper=Reuses, reducers=reducers) == "k\t1\nk\t1\t0\nk\t1\nk\t{'k': [1]}\n"


def test_equal_keys_meet_in_one_reducer():
    mapper = writing((1, "a"), (1.0, "b"), (True, "c"))
    assert run_locally("x", mapper=mapper, reducer=Show, reducers=7) == "1\t['a', 'b', 'c']\n"


@pytest.mark.parametrize("conf", [{}, TINY_BUFFER])
@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ([1.0, float("nan")], "nan cannot be a key"),
        (["a", 1], "'a'.*1|1.*'a'"),
        ([["a"]], r"\['a'\] cannot be a key"),
    ],
)
def test_keys_without_an_order_are_shown(keys, words, conf):
    with pytest.raises(JobFailed, match=words):
        run_locally("x", mapper=writing(*((key, 0) for key in keys)), conf=conf)


def test_a_broad_except_cannot_hide_a_lost_record():
    class Hides(Mapper):
        def map(self, offset, line, context):
            try:
                context.write(["a"], 1)
                context.flush()
            except Exception:
                pass

    with pytest.raises(JobFailed, match="cannot be a key"):
        run_locally("x", mapper=Hides)


def test_only_cr_lf_and_crlf_end_a_line():
    data = "a\x0b\x0c\x1c\x85\u2028b\r\nc\rd\n\ne"
    assert (
        run_locally(data, mapper=Lines)
        == "0\t'a\\x0b\\x0c\\x1c\\x85\\u2028b'\n12\t'c'\n14\t'd'\n16\t''\n17\t'e'\n"
    )


@pytest.mark.parametrize("size", range(1, 14))
def test_each_line_is_read_once_wherever_the_cut_and_only_the_first_bom_goes(size):
    conf = {"mapreduce.input.fileinputformat.split.maxsize": size}
    found = run_locally("\ufeffab\r\n\ufeffc\r\r\n\nd", mapper=Lines, conf=conf)
    assert found == "0\t'ab'\n7\t'\\ufeffc'\n12\t''\n14\t''\n15\t'd'\n"


def test_a_crlf_that_straddles_a_chunk_ends_one_line():
    class Length(Mapper):
        def map(self, offset, line, context):
            context.write(offset, len(line))

    assert run_locally("a" * 65535 + "\r\nb", mapper=Length) == "0\t65535\n65537\t1\n"


def test_a_line_of_100_megabytes_is_one_record():
    class Length(Mapper):
        def map(self, offset, line, context):
            context.write(len(line))

    assert run_locally(b"a\n" + b"x" * 100_000_000 + b"\nbb", mapper=Length) == "1\n2\n100000000\n"


def test_bytes_that_are_not_utf8_pass_through():
    run_locally(b"caf\xe9\t\xff\n", input_format="keyvalue")
    assert Path("out/part-r-00000").read_bytes() == b"caf\xe9\t\xff\n"


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_named(encoding):
    with pytest.raises(JobFailed, match="is UTF-16 text"):
        run_locally("Hello World\n".encode(encoding))


def test_gzip_is_not_split_and_hidden_files_are_not_input():
    Path("in").mkdir()
    Path("in/a.gz").write_bytes(gzip.compress(b"one\ntwo\n"))
    for name in ("_SUCCESS", ".crc"):
        Path("in", name).write_text("hidden\n")
    result = Job(inputs="in", output="out", conf={**LOCAL, "mapred.max.split.size": 4}).run()
    assert result.counters["Job Counters"]["Launched map tasks"] == 1
    assert parts("out") == "0\tone\n4\ttwo\n"


@pytest.mark.parametrize("conf", [{}, TINY_BUFFER])
def test_a_combiner_may_change_keys(conf):
    class Mirror(Reducer):
        def reduce(self, key, values, context):
            context.write(-key, sum(values))

    class Sum(Reducer):
        def reduce(self, key, values, context):
            context.write(key, sum(values))

    mapper = writing((1, 1), (2, 1), (1, 1))
    assert run_locally("x\ny\n", mapper=mapper, combiner=Mirror, reducer=Sum, conf=conf) == "-2\t2\n-1\t4\n"


def test_values_arrive_in_input_order_though_larger_files_run_first():
    class Same(Mapper):
        def map(self, offset, line, context):
            context.write(None, line)

    Path("a").write_text("1\n")
    Path("b").write_text("2\n3\n4\n")
    Job(inputs=["a", "b"], output="out", mapper=Same, conf={**LOCAL, **TINY_BUFFER}).run()
    assert parts("out") == "1\n2\n3\n4\n"


@pytest.mark.parametrize("format", ["text", "csv"])
def test_a_numpy_array_is_written_whole(format):
    numbers = np.arange(2000) / 7
    written = run_locally("x", mapper=writing(("k", numbers)), output_format=format).splitlines()[-1]
    assert re.split("[\t,]", written) == ["k", *map(str, numbers.tolist())]


@pytest.mark.parametrize("last", [np.zeros(3), np.zeros(4), np.zeros(3, np.float32), [0]])
def test_numpy_values_keep_their_contents_shapes_and_types(last):
    class Counts(Mapper):
        def map(self, offset, line, context):
            array = np.zeros(3)
            for _ in range(2):
                array += 1
                context.write("k", array)
            context.write("k", last)

    assert run_locally("x", mapper=Counts, reducer=Show) == f"'k'\t{[np.ones(3), np.full(3, 2.0), last]!a}\n"
