"""Estimate Pi as four times the average of sqrt(1-x*x) over random x. Each input line is a sample count.

minihadoop jar examples piaverage IN OUT [REDUCERS]
"""

import socket
import sys

import numpy as np
from numpy.random import default_rng

from minihadoop import Job, Mapper, Reducer

AT_ONCE = 15_000


class Average(Mapper):
    def setup(self, context):
        # Made here, each task's generator has a seed of its own. A global one would repeat in every task.
        self.random = default_rng()
        print("Map running on", socket.gethostname())

    def map(self, offset, line, context):
        if not line.strip():
            return
        if not line.strip().isdecimal() or not (samples := int(line)):
            raise ValueError(f"Each line must be a number of samples in digits alone, not {line!r}")
        total = 0.0
        for done in range(0, samples, AT_ONCE):
            x = self.random.random(min(AT_ONCE, samples - done))
            total += float(np.sqrt(1 - x * x).sum())
            context.progress()
        context.write("pi", total / samples)


class FourTimesMean(Reducer):
    def reduce(self, key, averages, context):
        averages = list(averages)
        context.write(key, 4 * sum(averages) / len(averages))


def main(args):
    if len(args) not in (2, 3) or not all(each.isdecimal() and int(each) for each in args[2:]):
        print("Usage: piaverage <in> <out> [<reducers>]", file=sys.stderr)
        sys.exit(2)
    print("Submitted from", socket.gethostname(), flush=True)
    Job(
        name="pi by averaging",
        inputs=args[0],
        output=args[1],
        mapper=Average,
        reducer=FourTimesMean,
        reducers=int(args[2]) if args[2:] else None,
    ).run()


if __name__ == "__main__":
    main(sys.argv[1:])
