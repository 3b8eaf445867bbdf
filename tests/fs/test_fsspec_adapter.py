import fsspec
import pandas
import pytest
from fsspec.tests import abstract

from tests.fs.contract import Interrupted, read, write
from tests.store.inside import bytes_on_disk, store


@pytest.mark.parametrize(
    "prefix",
    ["minihdfs://{home}", "minihdfs://localhost:8020{home}", "minihdfs://localhost{home}", "minihdfs://."],
)
def test_pandas_reads_job_output(prefix):
    home = store().home()
    write(store(), f"{home}/out/part-r-00000", b"Bye\t1\nHello\t2\n")
    frame = pandas.read_csv(f"{prefix.format(home=home)}/out/part-r-00000", sep="\t", header=None)
    assert frame.values.tolist() == [["Bye", 1], ["Hello", 2]]


def test_pandas_writes_and_appends():
    frame = pandas.DataFrame({"n": [1]})
    frame.to_csv("minihdfs:///d/t.csv", index=False)
    frame.to_csv("minihdfs:///d/t.csv", index=False, header=False, mode="a")
    frame.to_csv("minihdfs:///d/t.csv.gz", index=False)
    assert read(store(), "/d/t.csv") == b"n\n1\n1\n"
    assert pandas.read_csv("minihdfs:///d/t.csv.gz").equals(frame)


def test_a_failed_write_or_transaction_leaves_the_old_file():
    fs = fsspec.filesystem("minihdfs")
    fs.pipe("/f", b"old")
    with pytest.raises(Interrupted), fs.open("/f", "wb") as file:
        file.write(bytes(200_000))
        raise Interrupted
    with pytest.raises(Interrupted), fs.transaction:
        fs.pipe("/f", b"new")
        raise Interrupted
    assert (fs.cat("/f"), bytes_on_disk()) == (b"old", 3)


def test_a_range_may_count_from_the_end():
    fs = fsspec.filesystem("minihdfs")
    fs.pipe("/f", b"one\ntwo\n")
    assert fs.cat_file("/f", -4, -1) == b"two"
    assert fs.read_block("/f", 0, 2, delimiter=b"\n") == b"one\n"


@pytest.mark.parametrize("root", ["/", ["/f", "minihdfs:///"]])
def test_the_root_is_not_emptied(root):
    fs = fsspec.filesystem("minihdfs")
    fs.pipe("/f", b"kept")
    with pytest.raises(PermissionError):
        fs.rm(root, recursive=True)
    assert fs.cat("/f") == b"kept"


def test_a_move_onto_itself_loses_nothing():
    fs = fsspec.filesystem("minihdfs")
    fs.pipe("/d/f", b"kept")
    fs.mv("/d", "/e")
    for source, target in (("/e/f", "minihdfs:///e/f"), ("/e/f", "/e/"), ("/e/*", "/e"), ("/e", "/e/x/")):
        with pytest.raises(OSError, match=r"the same file|into itself"):
            fs.mv(source, target, recursive=True)
    assert fs.cat(fs.glob("/e/*")) == {"/e/f": b"kept"}


class Fixtures(abstract.AbstractFixtures):
    @pytest.fixture
    def fs(self):
        return fsspec.filesystem("minihdfs")

    @pytest.fixture
    def fs_path(self):
        return "/work"


class TestFsspecsOwnSuite(
    abstract.AbstractCopyTests,
    abstract.AbstractGetTests,
    abstract.AbstractPutTests,
    abstract.AbstractOpenTests,
    abstract.AbstractPipeTests,
    Fixtures,
):
    pass
