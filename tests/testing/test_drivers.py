from pathlib import Path

import pytest

from minihadoop import Mapper, Reducer
from minihadoop.core.errors import MinihadoopError
from minihadoop.testing import MapDriver, MapReduceDriver, ReduceDriver


class Words(Mapper):
    def map(self, offset, line, context):
        for word in line.split():
            context.counter("Words", "Seen").increment()
            context.write(word, 1)


class Sum(Reducer):
    def reduce(self, word, counts, context):
        context.write(word, sum(counts))


class Collect(Reducer):
    def reduce(self, key, values, context):
        context.write(key, list(values))


def failure_of(driver, **options):
    with pytest.raises(AssertionError) as failure:
        driver.run_test(**options)
    return str(failure.value)


def test_a_map_driver_keeps_the_order_of_writing():
    assert MapDriver(Words).with_input(0, "b a").with_input(4, "b").run() == [("b", 1), ("a", 1), ("b", 1)]


def test_a_failure_shows_the_records_and_counters_that_differ():
    driver = MapDriver(Words).with_input(0, "cat Dog").with_output("cat", 1.0).with_output("dog", 1)
    assert failure_of(driver.with_counter("Words", "Seen", 3)) == (
        "Records: 2 expected, 2 written.\n"
        "  ok          ('cat', 1)\n"
        "  missing     ('dog', 1)\n"
        "  unexpected  ('Dog', 1)\n"
        "Counter 'Seen' of 'Words': 3 expected, 2 counted."
    )


def test_order_matters_unless_waived_and_repeats_always_do():
    driver = MapDriver(Words).with_input(0, "b a").with_output("a", 1).with_output("b", 1)
    assert "Only the order differs" in failure_of(driver)
    driver.run_test(ordered=False)
    assert "unexpected  ('a', 1)" in failure_of(driver.with_input(4, "a"), ordered=False)


def test_approximate_values_may_be_expected():
    ReduceDriver(Sum).with_input("x", [0.1, 0.2]).with_output("x", pytest.approx(0.3)).run_test()


def test_a_reducer_gets_sorted_keys_and_values_that_can_be_read_once():
    class Twice(Reducer):
        def reduce(self, key, values, context):
            context.write(key, (sum(values), sum(values)))

    driver = ReduceDriver(Twice).with_input("b", [1, 2]).with_input("a", [5])
    assert driver.run() == [("a", (5, 0)), ("b", (3, 0))]


@pytest.mark.parametrize("values", [1, "ab", []])
def test_a_reducer_needs_a_list_of_values(values):
    with pytest.raises(MinihadoopError, match="one or more values"):
        ReduceDriver(Sum).with_input("cat", values)


def test_the_shuffle_partitions_sorts_and_groups_as_in_a_job():
    driver = MapReduceDriver(
        reducer=Collect,
        reducers=2,
        partitioner=lambda key, reducers: int(key[0] == "a"),
        sort_key=lambda key: (key[0], -key[1]),
        group_by=lambda key: key[0],
    )
    for key in [("a", 1), ("b", 1), ("a", 2)]:
        driver.with_input(key, key[1])
    assert driver.run() == [(("b", 1), [1]), (("a", 2), [2, 1])]


def test_the_combiner_runs_once_for_each_input_file():
    driver = MapReduceDriver(Words, Collect, combiner=Sum).with_input(0, "a a")
    driver.with_input_file("second").with_input(0, "a").with_output("a", [2, 1])
    driver.with_counter("Map-Reduce Framework", "Combine input records", 3).run_test()


def test_later_changes_reach_neither_what_was_written_nor_the_next_run():
    class Grow(Mapper):
        def map(self, key, items, context):
            context.write(key, items)
            items.append(2)

    driver = MapDriver(Grow).with_input("k", [1])
    assert driver.run() == driver.run() == [("k", [1])]


def test_errors_of_the_job_and_of_the_engine_are_raised_as_they_are():
    with pytest.raises(AttributeError, match="split"):
        MapDriver(Words).with_input(0, 7).run()
    with pytest.raises(MinihadoopError, match="cannot be a key"):
        MapReduceDriver().with_input(["a"], 1).run()
    with pytest.raises(MinihadoopError, match="without the"):
        MapDriver(Words()).run()


def test_a_task_sees_settings_side_files_its_input_file_and_named_outputs(private_home):
    class Look(Mapper):
        def cleanup(self, context):
            context.write(context.conf["greeting"], Path(context.side_file("name.txt")).read_text())
            context.output("seen", "typed").write(context.input_file)

    Path("name.txt").write_text("Ada")
    driver = (
        MapDriver(Look).with_conf("greeting", "hello").with_side_file("name.txt").with_input_file("a.txt")
    )
    assert "output 'seen': 0 expected, 1 written" in failure_of(driver.with_output("hello", "Ada"))
    driver.with_output("a.txt", named="seen").run_test()
    assert not private_home.exists()
