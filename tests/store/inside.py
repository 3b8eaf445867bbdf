"""Look at a store from the test's own process, and at its files on the disk."""

from pathlib import Path

from minihadoop.core.config import Configuration
from minihadoop.core.home import home_path
from minihadoop.fs.hdfs import StoreFileSystem


def store(user=None):
    return StoreFileSystem("hdfs://localhost:8020", Configuration(), user)


def replica_files():
    return list(Path(home_path("store")).glob("datanodes/*/blk_*"))


def bytes_on_disk():
    return sum(file.stat().st_size for file in replica_files())


def tree(fs, folder):
    """Paths below a folder to their content, which for a folder is None."""
    found = {}
    for status in fs.listdir(folder):
        if status.is_dir:
            found |= {status.path: None, **tree(fs, status.path)}
        else:
            with fs.open(status.path) as file:
                found[status.path] = file.read()
    return found


def flip_byte(replica, offset):
    data = bytearray(Path(replica.path).read_bytes())
    data[offset] ^= 1
    Path(replica.path).write_bytes(data)
