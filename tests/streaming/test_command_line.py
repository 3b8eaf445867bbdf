"""The ways to call Streaming, its options, and its exit statuses."""

from pathlib import Path

import pytest

from minihadoop.streaming.options import OPTIONS
from tests.support import PROJECT

CATS = "-mapper cat -reducer cat "


def test_every_spelling_of_the_command_runs_a_job(hadoop_shell):
    sh = hadoop_shell()
    commands = [
        "mapred streaming",
        "hadoop jar $HADOOP_HOME/share/hadoop/tools/lib/hadoop-streaming-*.jar",
        "hadoop jar /not/here/hadoop-*streaming*.jar",
        "yarn jar hadoop-streaming.jar hadoop-streaming-3.1.jar",
    ]
    sh("echo a | hadoop fs -put - in")
    for number, command in enumerate(commands):
        run = sh(f"{command} -input in -output out{number} {CATS}")
        assert "Output directory: hdfs://localhost:8020/user/" in run.stderr
    assert sh("hadoop fs -cat 'out*/part-00000'").stdout == "a\t\n" * len(commands)


def test_inputs_may_be_repeated_listed_and_globbed(stream):
    for name in ("a", "b", "c", "d", "e1", "e2"):
        Path(name).write_text(name)
    run = stream(CATS + "-input a b -input c,d --input 'e*'")
    assert run.part == b"a\t\nb\t\nc\t\nd\t\ne1\t\ne2\t\n"


def test_generic_options_may_follow_streaming_options_where_hadoop_refuses_them(stream):
    run = stream(
        "-mapper cat \N{EN DASH}D mapred.reduce.tasks=2 \N{EN DASH}reducer cat -Dmapreduce.output.basename=x",
        b"a\n",
    )
    assert list(run.files) == ["_SUCCESS", "x-00000", "x-00001"]


@pytest.mark.parametrize("command", ["\u201ctr -d a\u201d", "\u2018tr -d a\u2019", "\u201dtr -d a\u201d"])
def test_a_command_may_be_in_the_curly_quotes_of_a_blog(stream, command):
    assert stream(f"-mapper {command} -reducer \u201ccat\u201d", b"ab\n").part == b"b\t\n"


def test_a_backslash_and_a_t_are_no_tab_and_the_user_is_told(stream):
    run = stream(CATS + r"-D 'stream.map.output.field.separator=\t'", b"a\tb\n")
    assert run.part == b"a\tb\t\n"
    assert r"separator is \t letter for letter" in run.stderr


def test_a_small_file_is_split_when_two_maps_are_asked_for_as_on_a_cluster(stream):
    assert stream("-mapper cat -reducer NONE -D mapreduce.job.maps=2", b"aaa\nb\nc\nd\n").parts == [
        b"aaa\t\nb\t\n",
        b"c\t\nd\t\n",
    ]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        ("-file absent.py", 1, "absent.py does not exist"),
        ("-files absent.py", 1, "absent.py does not exist"),
        ("-input absent", 5, "Error Launching job : Input path does not exist: file:"),
        ("-input folder", 5, "Error Launching job : Not a file: file:"),
        ("-numReduceTasks two", 1, "must be a whole number"),
        ("-mapper com.example.MyMapper", 1, "the Java class com.example.MyMapper is not supported"),
        ("-reducer org.apache.hadoop.mapred.lib.LongSumReducer", 1, "LongSumReducer is not supported"),
        ("-partitioner my.KeyFieldBasedPartitioner", 1, "my.KeyFieldBasedPartitioner is not supported"),
        ("-inputformat SequenceFileAsTextInputFormat", 1, "SequenceFileAsTextInputFormat is not supported"),
        ("-outputformat a.MultipleOutputs", 1, "a.MultipleOutputs is not supported"),
        ("-D mapred.output.key.comparator.class=a.Backwards", 1, "a.Backwards is not supported"),
        ("-D mapred.output.value.groupfn.class=a.Groups", 1, "groupfn.class (command line) is not supported"),
        ("-io typedbytes", 1, "-io typedbytes is not supported"),
        ("-D stream.map.output=rawbytes", 1, "stream.map.output is 'rawbytes'"),
        ("-inputreader StreamXmlRecordReader", 1, "-inputreader is not supported"),
    ],
)
def test_a_job_that_cannot_run_is_refused_with_hadoops_status(stream, options, code, message):
    Path("folder/inner").mkdir(parents=True)
    run = stream(options, b"a\n", code=code)
    assert message in run.stderr
    assert "Running job" not in run.stderr


def test_an_existing_output_folder_is_refused_and_kept(stream):
    stream(CATS, b"a\n")
    run = stream(CATS, b"b\n", code=5)
    assert f"Error Launching job : Output directory file:{Path.cwd()}/out already exists" in run.stderr
    assert run.part == b"a\t\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "Missing required options: input, output"),
        ("-maper cat", "Unrecognized option: -maper. Did you mean -mapper?"),
        ("-mapper python m.py", "Unexpected argument 'm.py' after -mapper. Several words that are one value"),
        ("-files m.py, r.py", "need commas and no spaces"),
        ("-input in \\  -output out", "Is there a space after a \\ that ends a line?"),
        ("-input in -output", "-output needs a value"),
        ("-input in -output out -mapper ''", "The value of -mapper is empty"),
        ("-input in -output out -cmdenv A", "-cmdenv needs NAME=VALUE"),
    ],
)
def test_a_wrong_command_line_gets_the_usage_and_the_cause(mh, options, message):
    result = mh(f"streaming {options}", code=1)
    assert result.stdout.startswith("Usage: minihadoop streaming")
    assert message in result.stderr
    assert result.stderr.endswith("Streaming Command Failed!\n")


def test_the_help_and_the_manual_name_every_option(mh):
    texts = mh("streaming -help").stdout, (PROJECT / "docs/streaming.md").read_text()
    assert [flag for flag in OPTIONS if not all(flag in text for text in texts)] == []
