import io
import random
import zlib

import pytest

from minihadoop.core.errors import MinihadoopError
from minihadoop.fs.compression import decompressing

PARTS = [bytes(500_000), b"", random.Random(1).randbytes(200_000), b"last"]


@pytest.mark.parametrize("parts", [PARTS, []], ids=["merged", "empty"])
def test_every_stream_of_a_deflate_file_is_read(parts):
    merged = io.BytesIO(b"".join(map(zlib.compress, parts)))
    assert decompressing(merged, "all.deflate").read() == b"".join(parts)


def test_a_deflate_file_that_is_cut_short_is_named():
    cut = io.BytesIO(b"".join(map(zlib.compress, PARTS))[:-3])
    with pytest.raises(MinihadoopError, match=r"cut\.deflate: it ends too early"):
        decompressing(cut, "cut.deflate").read()
