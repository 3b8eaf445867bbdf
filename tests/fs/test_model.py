"""Random operations give the same results on a file system as on a dict."""

import random
from contextlib import nullcontext

import pytest

from minihadoop.fs.local import LocalFileSystem
from minihadoop.store import admin, fsck
from tests.fs.contract import write
from tests.store.inside import bytes_on_disk, store, tree

REFUSED = "refused"


class Model(dict):
    """Paths to content, which for a folder is None. An operation returns REFUSED or does its work."""

    def below(self, path):
        return [each for each in self if f"{each}/".startswith(f"{path}/")]

    def mkdirs(self, path):
        folders = [path[:end] for end in range(2, len(path) + 1, 2)]
        if any(self.get(folder) is not None for folder in folders):
            return REFUSED
        self.update(dict.fromkeys(folders))

    def create(self, path, data, overwrite):
        if (path in self and (self[path] is None or not overwrite)) or self.mkdirs(path[:-2]):
            return REFUSED
        self[path] = data

    def append(self, path, data):
        if self.get(path) is None:
            return REFUSED
        self[path] += data

    def truncate(self, path, size):
        if self.get(path) is None or size > len(self[path]):
            return REFUSED
        self[path] = self[path][:size]

    def rename(self, source, target):
        parent = target[:-2]
        has_parent = not parent or (parent in self and self[parent] is None)
        if source not in self or target in self or not has_parent or target.startswith(f"{source}/"):
            return REFUSED
        self.update({target + each[len(source) :]: self.pop(each) for each in self.below(source)})

    def delete(self, path, recursive):
        if path not in self or (len(self.below(path)) > 1 and not recursive):
            return REFUSED
        for each in self.below(path):
            del self[each]

    def set_replication(self, path, replication):
        return None if path in self else REFUSED


def step(fs, root, model, chance):
    def pick(existing):
        if model and chance.random() < existing:
            return chance.choice(sorted(model))
        return "".join(f"/{chance.choice('abc')}" for _ in range(chance.randint(1, 3)))

    def append():
        with fs.append(root + path) as file:
            file.write(data)

    path, other = pick(0.6), pick(0.1)
    data = chance.randbytes(chance.choice([0, 1, 100, 65_536, 140_000]))
    flag, size, replicas = chance.random() < 0.5, chance.choice([0, 50, 65_536, 70_000]), chance.randint(1, 3)
    layout = {"block_size": chance.choice([50_000, 65_536, 1 << 20]), "replication": replicas}
    name, arguments, operation = chance.choice(
        [
            ("mkdirs", [other], lambda: fs.mkdirs(root + other)),
            ("create", [other, data, flag], lambda: write(fs, root + other, data, overwrite=flag, **layout)),
            ("create", [path, data, flag], lambda: write(fs, root + path, data, overwrite=flag, **layout)),
            ("append", [path, data], append),
            ("truncate", [path, size], lambda: fs.truncate(root + path, size)),
            ("rename", [path, other], lambda: fs.rename(root + path, root + other)),
            ("delete", [path, flag], lambda: fs.delete(root + path, recursive=flag)),
            ("set_replication", [path, replicas], lambda: fs.set_replication(root + path, replicas)),
        ]
    )
    with pytest.raises(OSError) if getattr(model, name)(*arguments) else nullcontext():
        operation()


def exercise(fs, root, seed):
    model, chance = Model(), random.Random(seed)
    for _ in range(40):
        with fs.batch() if chance.random() < 0.4 else nullcontext():
            for _ in range(5):
                step(fs, root, model, chance)
        assert tree(fs, root) == {root + path: data for path, data in model.items()}
        sizes = [len(data) for data in model.values() if data is not None]
        assert fs.summary(root)[:3] == (len(model) - len(sizes) + 1, len(sizes), sum(sizes))


@pytest.mark.parametrize("seed", range(6))
def test_the_store_follows_the_model_and_keeps_its_books(seed):
    fs = store()
    fs.mkdirs("/root")
    admin.set_quota(fs.session, "/root", name_quota=10**6)
    exercise(fs, "/root", seed)
    root, *entries = fsck.check(fs.session, "/root")
    assert not any(block.lacking for entry in entries for block in entry.blocks)
    assert root.inode.names_used == len(entries) + 1
    assert root.inode.space_used == fs.summary("/root").space_consumed == bytes_on_disk()


@pytest.mark.parametrize("seed", range(2))
def test_the_local_disk_follows_the_model(seed, tmp_path):
    exercise(LocalFileSystem(), str(tmp_path / "work"), seed)
