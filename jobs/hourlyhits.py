"""Count the connections in each hour of the day in an Apache access log.

minihadoop jar examples hourlyhits IN [IN...] OUT
"""

import re
import sys

from minihadoop import Job, Mapper, Reducer

# 10.0.0.1 - ada [15/Jul/2009:14:58:59 -0700] "GET / HTTP/1.1" 200 9157
HOUR = re.compile(r' \[\d\d?/\w+/\d{4}:([01]\d|2[0-3]):\d\d:\d\d[^]]{0,16}\] "', re.ASCII)


class Hours(Mapper):
    def map(self, offset, line, context):
        if match := HOUR.search(line):
            context.write(match[1], 1)
        elif line.strip():
            context.counter("Access log", "Malformed lines").increment()


class Sum(Reducer):
    def reduce(self, hour, counts, context):
        context.write(hour, sum(counts))


def main(args):
    if len(args) < 2:
        print("Usage: hourlyhits <in> [<in>...] <out>", file=sys.stderr)
        sys.exit(2)
    job = Job(name="hourly hits", inputs=args[:-1], output=args[-1], mapper=Hours, combiner=Sum, reducer=Sum)
    if malformed := job.run().counters["Access log"]["Malformed lines"]:
        print(f"Lines left out, since they are not in Apache's log format: {malformed}", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1:])
