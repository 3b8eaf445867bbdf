"""Count the matches of a regular expression, and list the commonest first.

minihadoop jar examples grep IN OUT REGEX [GROUP]
"""

import os
import re
import sys
from functools import partial

from minihadoop import Job, Mapper, Reducer, filesystem


class Matches(Mapper):
    def __init__(self, pattern, group):
        self.pattern, self.group = pattern, group

    def map(self, offset, line, context):
        if self.pattern.search(line):  # most lines have no match, and this is the quickest way to know
            for match in self.pattern.finditer(line):
                if match[self.group] is not None:
                    context.write(match[self.group], 1)


class Sum(Reducer):
    def reduce(self, text, counts, context):
        context.write(text, sum(counts))


class CommonestFirst(Mapper):
    def map(self, text, count, context):
        context.write((-count, text))


class CountAndText(Reducer):
    def reduce(self, key, values, context):
        context.write(-key[0], key[1])


def main(args):
    if len(args) not in (3, 4) or not all(group.isdecimal() for group in args[3:]):
        print("Usage: grep <inDir> <outDir> <regex> [<group>]", file=sys.stderr)
        sys.exit(2)
    try:
        pattern = re.compile(args[2], re.ASCII)  # as in Java, \w and \d know only ASCII
    except (re.error, ValueError) as error:
        sys.exit(f"{args[2]} is not a regular expression in Python's syntax: {error}")
    group = int(args[3]) if args[3:] else 0
    if group > pattern.groups:
        sys.exit(f"{args[2]} has no group {group}.")
    if filesystem().exists(args[1]):  # or only the last job would notice
        sys.exit(f"Output directory {args[1]} already exists. Remove it with: minihadoop fs -rm -r {args[1]}")
    counts = f"grep-temp-{os.urandom(4).hex()}"
    search = Job(
        name="grep-search",
        inputs=args[0],
        mapper=partial(Matches, pattern, group),  # how a mapper gets arguments
        combiner=Sum,
        reducer=Sum,
        output=counts,
        output_format="typed",
    )
    sort = Job(
        name="grep-sort",
        inputs=counts,
        input_format="typed",
        mapper=CommonestFirst,
        reducer=CountAndText,
        reducers=1,
        output=args[1],
    )
    try:
        search.run()
        sort.run()
    finally:
        filesystem().delete(counts, recursive=True)


if __name__ == "__main__":
    main(sys.argv[1:])
