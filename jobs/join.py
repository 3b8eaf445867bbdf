"""Join two tab-separated tables on their first column.

minihadoop jar examples join LEFT RIGHT OUT
"""

import sys

from minihadoop import Input, Job, Mapper, Reducer


class Left(Mapper):
    tag = "L"  # tells the reducer which table a row is from

    def map(self, offset, line, context):
        key, tab, rest = line.partition("\t")
        if line.strip():
            if not tab:
                raise ValueError(f"Each line must be a key, a tab and the other columns, not {line!r}")
            context.write(key.strip(' "'), self.tag + rest)


class Right(Left):
    tag = "R"


class Pair(Reducer):
    def reduce(self, key, rows, context):
        left_rows, right_rows = [], []
        for row in sorted(rows):  # a cluster delivers them in any order
            (left_rows if row[0] == Left.tag else right_rows).append(row[1:])
        if not (left_rows and right_rows):
            context.counter("Join", "Keys in one table only").increment()
        for left in left_rows:
            for right in right_rows:
                context.write(key, f"{left}\t{right}")


def main(args):
    if len(args) != 3:
        print("Usage: join <left> <right> <out>", file=sys.stderr)
        sys.exit(2)
    tables = [Input(args[0], mapper=Left), Input(args[1], mapper=Right)]
    result = Job(name="join", inputs=tables, reducer=Pair, output=args[2]).run()
    if not result.counters["Map-Reduce Framework"]["Reduce output records"]:
        print("No key is in both tables. Is it the first column of each, spelled alike?", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1:])
