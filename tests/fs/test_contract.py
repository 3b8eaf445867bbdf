import pytest

from minihadoop.core.config import Configuration
from minihadoop.fs.hdfs import StoreFileSystem
from minihadoop.fs.local import LocalFileSystem
from tests.fs.contract import FileSystemContract


class TestLocal(FileSystemContract):
    @pytest.fixture
    def fs(self):
        return LocalFileSystem()

    @pytest.fixture
    def root(self, tmp_path):
        return str(tmp_path / "work")


class TestStore(FileSystemContract):
    @pytest.fixture
    def fs(self):
        return StoreFileSystem("hdfs://localhost:8020", Configuration())

    @pytest.fixture
    def root(self, fs):
        return fs.home()
