"""Our client keeps the FileSystem contract, on our server and on a real HDFS."""

import os
import re
import subprocess

import pytest

from minihadoop.core.config import Configuration
from minihadoop.fs.webhdfs import WebHdfsFileSystem
from minihadoop.web.private import private_endpoint
from tests.fs import contract
from tests.support import REFERENCE, need_program, needs_shared


@pytest.fixture
def root(fs):
    path = f"/contract-{os.urandom(4).hex()}"
    fs.mkdirs(path)
    return path


@pytest.fixture(scope="module")
def real_hdfs(tmp_path_factory):
    need_program("java")
    folder = tmp_path_factory.mktemp("hdfs")
    try:
        started = subprocess.run(
            [REFERENCE, "start-hdfs", folder], stdout=subprocess.PIPE, text=True, check=True
        )
        yield re.search(r"webhdfs://\S+", started.stdout)[0]
    finally:
        subprocess.run([REFERENCE, "stop-hdfs", folder])


class TestOurServer(contract.FileSystemContract):
    @pytest.fixture
    def fs(self):
        conf = Configuration()
        with private_endpoint(conf) as (url, conf["minihadoop.web.token"]):
            yield WebHdfsFileSystem(url.replace("http:", "webhdfs:"), conf)


@needs_shared
@pytest.mark.xdist_group("real_hdfs")
class TestRealHdfs(contract.FileSystemContract):
    @pytest.fixture
    def fs(self, real_hdfs):
        return WebHdfsFileSystem(real_hdfs, Configuration())

    @pytest.mark.parametrize(
        "name", [name for name in contract.ODD_NAMES if ":" not in name]
    )  # HDFS has none
    def test_odd_names_round_trip(self, fs, root, name):
        super().test_odd_names_round_trip(fs, root, name)
