"""The files of teragen, terasort and teravalidate: rows of 100 bytes, of which the first 10 are the key."""

import numpy as np

from minihadoop import InputFormat, OutputFormat, open_input

KEY_BYTES, ROW_BYTES = 10, 100
ROWS_AT_ONCE = 5000
UNCOMPRESSED = {"mapreduce.output.fileoutputformat.compress": False}  # rows are found by their offsets


def columns(data):
    """The keys in hexadecimal, which keeps their order and sorts fastest, and the whole rows."""
    keys = np.frombuffer(data, np.uint8).reshape(-1, ROW_BYTES)[:, :KEY_BYTES]
    return keys.tobytes().hex(" ", KEY_BYTES).split(), np.frombuffer(data, f"V{ROW_BYTES}").tolist()


class TeraInput(InputFormat):
    def __init__(self, splittable=True):
        self.splittable = splittable

    def splits(self, files, conf):
        for path, status in files:
            if status.size % ROW_BYTES:
                raise SystemExit(f"{path.uri} is not made of {ROW_BYTES}-byte rows. Make input with teragen.")
        return super().splits(files, conf)

    def chunks(self, split, context):
        """A split has the rows that start in it."""
        starts = range(split.start + -split.start % ROW_BYTES, split.start + split.length, ROW_BYTES)
        with open_input(split, context) as file:
            file.seek(starts.start)
            for done in range(0, len(starts), ROWS_AT_ONCE):
                yield columns(file.read(ROW_BYTES * min(ROWS_AT_ONCE, len(starts) - done)))


class TeraOutput(OutputFormat):
    def write_batch(self, file, keys, rows):
        file.write(b"".join(rows))
