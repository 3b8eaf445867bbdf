import subprocess

import pytest

from minihadoop.shell.verbs import VERBS
from tests.fs.contract import write
from tests.store.inside import store
from tests.support import PROJECT


def test_verbs_work_without_the_dash_and_with_a_slides_dash(fs):
    fs("mkdir \N{EN DASH}p a/b")
    assert fs("\N{EN DASH}ls \N{EN DASH}C a") == fs("ls -C a") == "a/b\n"


def test_bare_fs_prints_every_verb(fs):
    printed = fs("", code=255)
    assert all(f"[-{name}" in printed for name in VERBS)


def test_help_and_usage_describe_one_verb(fs):
    assert fs("-usage mkdir") == "Usage: hadoop fs [generic options] -mkdir [-p] <path> ...\n"
    assert "-skipTrash  delete at once" in fs("-help -rm")
    assert (
        fs("-copyfromlocal a", code=255) == "-copyfromlocal: Unknown command\nDid you mean -copyFromLocal?\n"
    )


def test_the_manual_names_every_verb():
    manual = (PROJECT / "docs/shell.md").read_text()
    assert [name for name in VERBS if f"`-{name}" not in manual] == []


@pytest.mark.parametrize(
    ("line", "feature"),
    [
        ("-getfacl /", "ACLs"),
        ("-setfattr -n a /", "extended attributes"),
        ("-createSnapshot /", "snapshots"),
        ("-ls -e /", "erasure coding"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(fs, line, feature):
    assert f"does not support {feature}" in fs(line, code=1)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-ls ''", "ls: Can not create a Path from an empty string\n"),
        ("-ls '{a'", "ls: Illegal file pattern: Unclosed group in `{a'\n"),
        ("-ls s3://b", 'ls: No FileSystem for scheme "s3". Use hdfs, file, webhdfs or swebhdfs.\n'),
    ],
)
def test_a_bad_path_is_named_and_the_next_is_still_done(mh, line, message):
    result = mh(f"fs {line} /", code=1)
    assert (result.stderr, result.stdout.splitlines()[0]) == (message, "Found 1 items")


def test_two_dashes_end_the_flags(fs):
    fs("-touchz -- -r")
    assert fs("-rm -- -r") == "Deleted -r\n"


def test_cat_into_head_ends_quietly():
    write(store(), "/f", b"line\n" * 1_000_000)
    result = subprocess.run(
        ["bash", "-o", "pipefail", "-c", "minihadoop fs -cat /f | head -n 1"], capture_output=True
    )
    assert (result.stdout, result.stderr, result.returncode) == (b"line\n", b"", 0)


def test_ls_loads_nothing_heavy(mh):
    imported = mh("fs -ls", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
    assert "sqlite3" in imported
    assert not {"typer", "rich", "yaml", "numpy", "threading", "shutil", "dataclasses"} & set(imported)
