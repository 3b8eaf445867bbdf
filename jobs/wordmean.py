"""Find the mean length of the words in text files.

minihadoop jar examples wordmean IN OUT
"""

import re
import sys

from minihadoop import Job, Mapper, Reducer

WORD = re.compile(r"[^ \t\n\r\f]+")  # the same words as in wordcount


class Lengths(Mapper):
    """A mean of means would be wrong, so each map passes on its two sums."""

    def setup(self, context):
        self.count = self.length = 0

    def map(self, offset, line, context):
        words = line.split() if line.isprintable() else WORD.findall(line)
        self.count += len(words)
        self.length += len("".join(words))

    def cleanup(self, context):
        if self.count:
            context.write("count", self.count)
            context.write("length", self.length)


class Totals(Reducer):
    def reduce(self, name, amounts, context):
        total = sum(amounts)
        context.write(name, total)
        context.counter("Words", name).increment(total)  # for main


def main(args):
    if len(args) != 2:
        print("Usage: wordmean <in> <out>", file=sys.stderr)
        sys.exit(2)
    result = Job(
        name="word mean", inputs=args[0], output=args[1], mapper=Lengths, reducer=Totals, reducers=1
    ).run()
    words = result.counters["Words"]
    print("The mean is:", words["length"] / words["count"] if words["count"] else "NaN")


if __name__ == "__main__":
    main(sys.argv[1:])
