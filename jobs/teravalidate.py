"""Check that terasort's output is in order, and add up its checksum.

minihadoop jar examples teravalidate SORTED REPORT
"""

import sys
from itertools import pairwise
from zlib import crc32

from teraformat import TeraInput

from minihadoop import Job, Mapper, Reducer


class CheckFile(Mapper):
    def run(self, chunks, context):  # instead of map, to work on thousands of rows at a time
        name, first, last, checksum = context.input_file, None, "", 0
        for keys, rows in chunks:
            keys = list(keys)
            for before, key in pairwise([last, *keys]):
                if key < before:
                    context.write("error", f"misorder in {name} between {before} and {key}")
            first, last = first or keys[0], keys[-1]
            checksum += sum(map(crc32, rows))
        if first:
            context.write("checksum", checksum)
            context.write("files", (name, first, last))


class CheckBetweenFiles(Reducer):
    def reduce(self, kind, values, context):
        if kind == "checksum":
            context.write("checksum", f"{sum(values):x}")
        elif kind == "error":
            super().reduce(kind, values, context)
        else:
            for (before, _, end), (name, start, _) in pairwise(sorted(values)):
                if start < end:
                    context.write("error", f"bad key partitioning: {name} starts before the end of {before}")


def main(args):
    if len(args) != 2:
        print("Usage: teravalidate <out-dir> <report-dir>", file=sys.stderr)
        sys.exit(2)
    Job(
        name="TeraValidate",
        inputs=args[0],
        input_format=TeraInput(splittable=False),
        mapper=CheckFile,
        reducer=CheckBetweenFiles,
        reducers=1,
        output=args[1],
    ).run()


if __name__ == "__main__":
    main(sys.argv[1:])
