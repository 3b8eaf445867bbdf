"""What every FileSystem must do. A subclass supplies the fixtures `fs` and `root`, an empty folder on it."""

import errno
import random

import pytest

ODD_NAMES = [
    "a b",
    "café ☕",
    "100%",
    "%41",
    "a#b",
    "a?b=c&d",
    "a+b",
    "[x]",
    "{a,b}",
    "*",
    "a\\b",
    "-r",
    "a:b",
]


def write(fs, path, data=b"", **options):
    with fs.create(path, **options) as file:
        file.write(data)


def read(fs, path):
    with fs.open(path) as file:
        return file.read()


def names(fs, path, **options):
    return [status.name for status in fs.listdir(path, **options)]


class Interrupted(Exception):
    pass


class FileSystemContract:
    def test_a_file_reads_back_with_its_status(self, fs, root):
        write(fs, f"{root}/a", b"hello")
        status = fs.status(f"{root}/a")
        assert read(fs, f"{root}/a") == b"hello"
        assert (status.path, status.name, status.is_dir, status.size) == (f"{root}/a", "a", False, 5)

    def test_an_empty_file_is_empty(self, fs, root):
        write(fs, f"{root}/a")
        assert read(fs, f"{root}/a") == b""

    def test_any_range_can_be_read(self, fs, root):
        chance = random.Random(1)
        data = chance.randbytes(3_000_001)
        write(fs, f"{root}/a", data, block_size=1 << 20)
        with fs.open(f"{root}/a") as file:
            for _ in range(30):
                start, length = chance.randrange(len(data)), chance.choice([1, 1000, 70_000, 1_500_000])
                file.seek(start)
                assert file.read(length) == data[start : start + length]
                assert file.tell() == min(start + length, len(data))
            file.seek(-3, 2)
            assert file.read() == data[-3:]
            assert file.read(1) == b""

    def test_lines_can_be_read(self, fs, root):
        write(fs, f"{root}/a", b"one\ntwo\nthree")
        with fs.open(f"{root}/a") as file:
            assert list(file) == [b"one\n", b"two\n", b"three"]

    @pytest.mark.parametrize("name", ODD_NAMES)
    def test_odd_names_round_trip(self, fs, root, name):
        write(fs, f"{root}/x", b"data")
        fs.rename(f"{root}/x", f"{root}/{name}")
        assert names(fs, root) == [name]
        assert read(fs, f"{root}/{name}") == b"data"

    def test_create_makes_parents(self, fs, root):
        write(fs, f"{root}/a/b/c", b"x")
        assert fs.status(f"{root}/a/b").is_dir

    def test_create_replaces_only_when_told(self, fs, root):
        write(fs, f"{root}/a", b"old")
        with pytest.raises(FileExistsError):
            write(fs, f"{root}/a", b"new")
        assert read(fs, f"{root}/a") == b"old"
        write(fs, f"{root}/a", b"new", overwrite=True)
        assert read(fs, f"{root}/a") == b"new"

    def test_create_never_replaces_a_folder(self, fs, root):
        fs.mkdirs(f"{root}/a")
        with pytest.raises((IsADirectoryError, FileExistsError)):
            write(fs, f"{root}/a", overwrite=True)

    def test_nothing_can_be_made_below_a_file(self, fs, root):
        write(fs, f"{root}/a")
        with pytest.raises(NotADirectoryError):
            write(fs, f"{root}/a/b")
        with pytest.raises(NotADirectoryError):
            fs.mkdirs(f"{root}/a/b")
        with pytest.raises(FileExistsError):
            fs.mkdirs(f"{root}/a")

    def test_a_file_is_absent_until_it_is_whole(self, fs, root):
        with fs.create(f"{root}/a") as file:
            file.write(b"x" * 200_000)
            with pytest.raises(FileNotFoundError):
                fs.status(f"{root}/a")

    def test_a_failed_write_changes_nothing(self, fs, root):
        write(fs, f"{root}/a", b"old")
        writers = [
            lambda: fs.create(f"{root}/b"),
            lambda: fs.create(f"{root}/a", overwrite=True),
            lambda: fs.append(f"{root}/a"),
        ]
        for writer in writers:
            with pytest.raises(Interrupted), writer() as file:
                file.write(b"x" * 200_000)
                raise Interrupted
        assert names(fs, root) == ["a"]
        assert read(fs, f"{root}/a") == b"old"

    def test_append_and_truncate(self, fs, root):
        write(fs, f"{root}/a", b"one")
        with fs.append(f"{root}/a") as file:
            file.write(b" two")
        assert read(fs, f"{root}/a") == b"one two"
        fs.truncate(f"{root}/a", 5)
        assert read(fs, f"{root}/a") == b"one t"
        with pytest.raises(OSError, match="larger"):
            fs.truncate(f"{root}/a", 6)

    def test_a_missing_path_is_not_found(self, fs, root):
        for operation in (fs.status, fs.listdir, fs.summary, fs.delete, lambda path: read(fs, path)):
            with pytest.raises(FileNotFoundError):
                operation(f"{root}/nope")
        with pytest.raises(FileNotFoundError), fs.append(f"{root}/nope"):
            pass
        with pytest.raises(FileNotFoundError):
            fs.rename(f"{root}/nope", f"{root}/other")

    def test_a_folder_is_not_read_and_a_file_is_not_listed(self, fs, root):
        write(fs, f"{root}/a")
        with pytest.raises(IsADirectoryError):
            read(fs, root)
        with pytest.raises(NotADirectoryError):
            fs.listdir(f"{root}/a")

    def test_listings_are_sorted_and_come_in_pages(self, fs, root):
        for name in "cAbd":
            write(fs, f"{root}/{name}")
        assert names(fs, root) == ["A", "b", "c", "d"]
        assert names(fs, root, after="A", limit=2) == ["b", "c"]
        assert fs.listdir(root)[0].path == f"{root}/A"

    def test_mkdirs_accepts_an_existing_folder(self, fs, root):
        fs.mkdirs(f"{root}/a/b", 0o700)
        fs.mkdirs(f"{root}/a/b")
        assert fs.status(f"{root}/a/b").mode == 0o700

    def test_rename_moves_a_tree(self, fs, root):
        write(fs, f"{root}/a/b/c", b"x")
        fs.rename(f"{root}/a", f"{root}/z")
        assert names(fs, root) == ["z"]
        assert read(fs, f"{root}/z/b/c") == b"x"

    def test_rename_never_replaces_or_nests(self, fs, root):
        write(fs, f"{root}/folder/x")
        write(fs, f"{root}/file", b"kept")
        write(fs, f"{root}/other")
        fs.mkdirs(f"{root}/empty")
        for source, target in [
            ("folder", "empty"),
            ("other", "file"),
            ("other", "empty"),
            ("empty", "folder"),
        ]:
            with pytest.raises(FileExistsError):
                fs.rename(f"{root}/{source}", f"{root}/{target}")
        assert names(fs, f"{root}/empty") == []
        assert read(fs, f"{root}/file") == b"kept"

    def test_rename_needs_a_parent_outside_the_source(self, fs, root):
        fs.mkdirs(f"{root}/a")
        with pytest.raises(FileNotFoundError):
            fs.rename(f"{root}/a", f"{root}/missing/a")
        with pytest.raises(OSError):
            fs.rename(f"{root}/a", f"{root}/a/b")
        assert names(fs, root) == ["a"]

    def test_only_a_recursive_delete_takes_a_full_folder(self, fs, root):
        write(fs, f"{root}/a/b")
        with pytest.raises(OSError) as refusal:
            fs.delete(f"{root}/a")
        assert refusal.value.errno == errno.ENOTEMPTY
        fs.delete(f"{root}/a", recursive=True)
        assert names(fs, root) == []

    def test_summary_adds_up_a_tree(self, fs, root):
        write(fs, f"{root}/a/b", b"123")
        write(fs, f"{root}/c", b"45")
        assert fs.summary(root)[:4] == (2, 2, 5, 5)

    def test_mode_and_times_can_be_set(self, fs, root):
        write(fs, f"{root}/a", mode=0o600)
        assert fs.status(f"{root}/a").mode == 0o600
        fs.set_mode(f"{root}/a", 0o640)
        fs.set_times(f"{root}/a", 1_000_000, 2_000_000)
        fs.set_times(f"{root}/a", 3_000_000, None)
        status = fs.status(f"{root}/a")
        assert (status.mode, status.modified_ms, status.accessed_ms) == (0o640, 3_000_000, 2_000_000)

    def test_a_batch_sees_its_own_changes_and_survives_a_refusal(self, fs, root):
        with fs.batch():
            write(fs, f"{root}/a", b"1")
            with pytest.raises(FileExistsError):
                fs.mkdirs(f"{root}/a")
            fs.rename(f"{root}/a", f"{root}/b")
            assert read(fs, f"{root}/b") == b"1"
        assert names(fs, root) == ["b"]

    def test_capacity_is_plausible(self, fs, root):
        capacity = fs.capacity(root)
        assert 0 < capacity.available <= capacity.total
