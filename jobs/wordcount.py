"""Count the words in text files.

minihadoop jar examples wordcount IN [IN...] OUT
"""

import re
import sys

from minihadoop import Job, Mapper, Reducer

WORD = re.compile(r"[^ \t\n\r\f]+")  # as in Java's StringTokenizer: a no-break space is part of a word


class Words(Mapper):
    def map(self, offset, line, context):
        # split() is faster, and cuts at the same places when the line's only blanks are plain spaces.
        for word in line.split() if line.isprintable() else WORD.findall(line):
            context.write(word, 1)


class Sum(Reducer):
    def reduce(self, word, counts, context):
        context.write(word, sum(counts))


def main(args):
    if len(args) < 2:
        print("Usage: wordcount <in> [<in>...] <out>", file=sys.stderr)
        sys.exit(2)
    Job(name="word count", inputs=args[:-1], output=args[-1], mapper=Words, combiner=Sum, reducer=Sum).run()


if __name__ == "__main__":
    main(sys.argv[1:])
