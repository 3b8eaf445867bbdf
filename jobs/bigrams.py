"""Rank the pairs of neighbouring words, in two chained jobs: count, then sort by count.

minihadoop jar examples bigrams IN [IN...] OUT
"""

import os
import re
import sys
from itertools import pairwise
from unicodedata import normalize

from minihadoop import Job, Mapper, Reducer, filesystem

WORD = re.compile(r"\w+(?:'\w+)*")


class Pairs(Mapper):
    def map(self, offset, line, context):
        text = normalize("NFC", line).lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
        for first, second in pairwise(WORD.findall(text)):
            context.write(f"{first} {second}", 1)


class Sum(Reducer):
    def reduce(self, pair, counts, context):
        context.write(pair, sum(counts))


class ByCount(Mapper):
    """The shuffle sorts by key, smallest first, so the negative count becomes the key."""

    def map(self, pair, count, context):
        context.write(-count, pair)


class Ranking(Reducer):
    def reduce(self, negative_count, pairs, context):
        for pair in sorted(pairs):
            context.write(pair, -negative_count)


def main(args):
    if len(args) < 2:
        print("Usage: bigrams <in> [<in>...] <out>", file=sys.stderr)
        sys.exit(2)
    if filesystem().exists(args[-1]):  # or only the last job would notice
        sys.exit(
            f"Output directory {args[-1]} already exists. Remove it with: minihadoop fs -rm -r {args[-1]}"
        )
    counts = f"bigrams-temp-{os.urandom(4).hex()}"
    count = Job(
        name="bigram count",
        inputs=args[:-1],
        mapper=Pairs,
        combiner=Sum,
        reducer=Sum,
        output=counts,
        output_format="typed",  # the next job gets numbers back as numbers
    )
    rank = Job(
        name="bigram rank",
        inputs=counts,
        input_format="typed",
        mapper=ByCount,
        reducer=Ranking,
        reducers=1,  # one file, in one order
        output=args[-1],
    )
    try:
        count.run()
        rank.run()
    finally:
        filesystem().delete(counts, recursive=True)


if __name__ == "__main__":
    main(sys.argv[1:])
