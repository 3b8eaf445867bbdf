"""Rank pages by their links, with one job for each round. A line is a page, then pages that it links to.

minihadoop jar examples pagerank IN OUT [ROUNDS]
"""

import os
import re
import sys
from collections import defaultdict
from functools import partial

from minihadoop import Job, Mapper, Reducer, filesystem

NAME = re.compile(r'[^\s,;|"]+')
DAMPING = 0.85
TOLERANCE = 0.0001  # of the total rank: a round that moves less is the last
ONE = 10**12  # ranks are whole numbers, which fit in counters and add up alike in any order


class Links(Mapper):
    def map(self, offset, line, context):
        names = NAME.findall(line.replace("->", " "))
        if names and not names[0].startswith("#"):
            context.write(names[0].removesuffix(":"), " ".join(names[1:]))
            for link in names[1:]:
                context.write(link, "")  # it is a page even if it has no line of its own


class Pages(Reducer):
    def reduce(self, page, link_lists, context):
        context.counter("Rank", "Pages").increment()
        links = set(" ".join(link_lists).split())
        write_page(page, ONE, " ".join(sorted(links)), context)


def write_page(page, rank, links, context):
    context.write(page, (rank, links))
    if not links:
        context.counter("Rank", "In dead ends").increment(rank)


class Share(Mapper):
    """Adds up what its pages give to each other page, so that far fewer records are shuffled."""

    def setup(self, context):
        self.shares = defaultdict(int)

    def map(self, page, node, context):
        context.write(page, node)  # the graph itself must reach the next round
        rank, links = node[0], node[1].split()
        share = rank // max(1, len(links))
        for link in links:
            self.shares[link] += share

    def cleanup(self, context):
        for page, share in self.shares.items():
            context.write(page, (share, None))


class Gather(Reducer):
    def __init__(self, from_dead_ends):
        self.from_dead_ends = from_dead_ends  # pages without links share their rank with all

    def reduce(self, page, values, context):
        received = self.from_dead_ends
        for amount, carried_links in values:
            if carried_links is None:
                received += amount
            else:
                old_rank, links = amount, carried_links
        rank = round((1 - DAMPING) * ONE + DAMPING * received)
        context.counter("Rank", "Moved").increment(abs(rank - old_rank))
        write_page(page, rank, links, context)


class HighestFirst(Mapper):
    def map(self, page, node, context):
        context.write((-node[0], page))


class PageAndRank(Reducer):
    def setup(self, context):
        self.total = ONE * context.conf.get_int("pagerank.pages")

    def reduce(self, key, values, context):
        context.write(key[1], f"{-key[0] / self.total:.6g}")


def main(args):
    if len(args) not in (2, 3) or not all(each.isdecimal() for each in args[2:]):
        print("Usage: pagerank <in> <out> [<most rounds>]", file=sys.stderr)
        sys.exit(2)
    if filesystem().exists(args[1]):  # or only the last job would notice
        sys.exit(f"Output directory {args[1]} already exists. Remove it with: minihadoop fs -rm -r {args[1]}")
    temp = f"pagerank-temp-{os.urandom(4).hex()}"
    try:
        rank(args[0], args[1], int(args[2]) if args[2:] else 100, temp)
    finally:
        filesystem().delete(temp, recursive=True)


def rank(links, output, most_rounds, temp):
    graph = f"{temp}/0"
    result = Job(
        name="graph", inputs=links, mapper=Links, reducer=Pages, output=graph, output_format="typed"
    ).run()
    pages = result.counters["Rank"]["Pages"]
    for number in range(1, most_rounds + 1 if pages else 0):
        result = Job(
            name=f"pagerank round {number}",
            inputs=graph,
            input_format="typed",
            mapper=Share,
            reducer=partial(Gather, result.counters["Rank"]["In dead ends"] // pages),
            output=f"{temp}/{number}",
            output_format="typed",
        ).run()
        filesystem().delete(graph, recursive=True)
        graph = f"{temp}/{number}"
        if result.counters["Rank"]["Moved"] < TOLERANCE * ONE * pages:
            break
    Job(
        name="pagerank order",
        inputs=graph,
        input_format="typed",
        mapper=HighestFirst,
        reducer=PageAndRank,
        reducers=1,
        conf={"pagerank.pages": pages},
        output=output,
    ).run()


if __name__ == "__main__":
    main(sys.argv[1:])
