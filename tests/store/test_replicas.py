"""Damage, stopped datanodes and repair."""

import os
import random
from pathlib import Path

import pytest

from tests.fs.contract import names, read, write
from tests.store.inside import bytes_on_disk, flip_byte, replica_files, store

DATA = random.Random(1).randbytes(500_000)


def stored(replication, path="/f"):
    """Write DATA in blocks of 200,000 bytes, and return the replicas of the second."""
    write(store(), path, DATA, block_size=200_000, replication=replication)
    return store().blocks(path)[1].replicas


def test_a_flipped_byte_is_never_returned_from_the_only_replica(mh):
    flip_byte(stored(1)[0], 70_000)
    result = mh("fs -cat /f", code=1, text=False)
    assert DATA[:270_000].startswith(result.stdout)
    assert b"file=/f (checksum error on datanode" in result.stderr
    mh("fs -get /f", code=1)
    assert os.listdir() == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda each: flip_byte(each, 70_000),
        lambda each: os.unlink(each.path),
        lambda each: os.truncate(each.path, 9),
    ],
    ids=["flipped", "missing", "short"],
)
def test_a_read_falls_back_to_the_other_replica_and_fsck_repairs_the_first(mh, damage):
    first, second = stored(2)
    damage(first)
    assert mh("fs -cat /f", text=False).stdout == DATA
    assert f"Target Replicas is 2 but found 1 replica(s). ({first.datanode}: " in mh("fsck /").stdout
    report = mh("fsck / -repair").stdout
    assert "/f: Restored 1 replica(s)" in report
    assert "Under-replicated blocks:\t0" in report
    assert Path(first.path).read_bytes() == Path(second.path).read_bytes() == DATA[200_000:400_000]


def test_two_damaged_replicas_repair_each_other(mh):
    first, second = stored(2)
    flip_byte(first, 0)
    flip_byte(second, 199_999)
    assert "Restored 2 replica(s)" in mh("fsck / -repair").stdout
    assert Path(first.path).read_bytes() == Path(second.path).read_bytes() == DATA[200_000:400_000]


def test_fsck_deletes_only_what_is_beyond_repair(mh):
    flip_byte(lost := stored(1, "/lost")[0], 5)
    assert "\t/lost\n" in mh("fsck / -list-corruptfileblocks", code=1).stdout
    assert "/lost:  CORRUPT block blk_" in mh("fsck / -repair", code=1).stdout
    assert os.path.exists(lost.path)
    assert "Deleted /lost" in mh("fsck / -delete", code=1).stdout
    stored(1, "/waiting")
    mh("datanode -stop all")
    assert "ON STOPPED DATANODES:\t3" in mh("fsck / -delete", code=1).stdout
    assert names(store(), "/") == ["user", "waiting"]


def test_a_stopped_datanode_is_seen_and_repair_copies_its_blocks(mh):
    first, second = (replica.datanode for replica in stored(2))
    assert mh(f"datanode -stop {first}").stdout == f"Stopped {first}\n"
    assert f"{first}   stopped" in mh("datanode -list").stdout
    assert f"Dead datanodes (1):\n\nName: {first}" in mh("dfsadmin -report").stdout
    mh("fsck / -repair")
    mh(f"datanode -stop {second}")
    assert read(store(), "/f") == DATA
    mh("datanode -stop all")
    assert "is stopped" in mh("fs -cat /f", code=1).stderr
    assert "datanode -start all" in mh("fs -put - /g", input="x", code=1).stderr
    mh("datanode -start all")
    assert read(store(), "/f") == DATA
    assert "There is no datanode '9'" in mh("datanode -stop 9", code=1).stderr


def test_setrep_writes_and_drops_real_replicas(mh):
    stored(1)
    mh("fs -setrep -w 3 /f")
    assert bytes_on_disk() == 3 * len(DATA)
    assert "Has 4 of 5 replicas" in mh("fs -setrep -w 5 /f", code=1).stderr
    mh("fs -setrep 1 /f")
    assert bytes_on_disk() == len(DATA)


def test_repair_clears_replicas_that_nothing_names(mh):
    stored(1)
    replica_files()[0].with_name("blk_7").write_bytes(b"left by a power cut")
    mh("fsck / -repair")
    assert bytes_on_disk() == len(DATA)
