"""Sort teragen's rows, so that the part files, one after another, are in order.

minihadoop jar examples terasort [-D mapreduce.job.reduces=N] IN OUT
"""

import sys
from bisect import bisect_right

from teraformat import ROW_BYTES, UNCOMPRESSED, TeraInput, TeraOutput, columns

from minihadoop import Job, configuration

SAMPLES, ROWS_PER_READ = 10_000, 200


class SampledInput(TeraInput):
    """Hashing would scatter the keys. A sample of them gives each reducer a range, all about equally full."""

    def splits(self, files, conf):
        splits, reducers = super().splits(files, conf), conf.get_int("mapreduce.job.reduces")
        keys = sorted(sample_keys(files)) or [""]
        self.borders = [keys[len(keys) * number // reducers] for number in range(1, reducers)]
        return splits

    def partition(self, key, reducers):
        return bisect_right(self.borders, key)


def sample_keys(files):
    rows = sum(status.size for _, status in files) // ROW_BYTES
    stride = ROWS_PER_READ * ROW_BYTES * max(1, rows // SAMPLES)
    for path, status in files:
        with path.fs.open(path.path) as file:
            for offset in range(0, status.size, stride):
                file.seek(offset)
                yield from columns(file.read(ROWS_PER_READ * ROW_BYTES))[0]


def main(args):
    if len(args) != 2:
        print("Usage: terasort [-Dproperty=value] <in> <out>", file=sys.stderr)
        sys.exit(2)
    rows, reducers = SampledInput(), configuration().get_int("mapreduce.job.reduces")
    Job(  # with no mapper and no reducer: the shuffle does the sorting
        name="TeraSort",
        inputs=args[0],
        input_format=rows,
        partitioner=rows.partition if reducers > 1 else None,
        output=args[1],
        output_format=TeraOutput,
        conf=UNCOMPRESSED,
    ).run()


if __name__ == "__main__":
    main(sys.argv[1:])
