"""Every example on a small and a large input, in both modes: python -m tests.benchmarks.examples [NAME...]"""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import NamedTuple

from tests.benchmarks import inputs
from tests.benchmarks.jobs import MINIHADOOP, run

SMALL = 1000  # times smaller


def text(kilobytes):
    return {"in": inputs.gcide()[: kilobytes * 1000].rpartition(b"\n")[0]}


def access_log(lines):
    random = Random(1)
    line = '10.0.{}.{} - - [15/Jul/2009:{:02}:{:02}:59 -0700] "GET /images/{}.jpg HTTP/1.1" 200 {}\n'
    limits = 256, 256, 24, 60, 10**6, 10**5
    some = "".join(line.format(*map(random.randrange, limits)) for _ in range(min(lines, 20_000)))
    return {"in": some.encode() * max(1, lines // 20_000)}


def tables(rows):
    random = Random(1)
    return {
        "in": "".join(f"{key}\tname {key}\n" for key in range(rows)).encode(),
        "right": "".join(f"{random.randrange(rows)}\torder {n}\n" for n in range(rows)).encode(),
    }


def network(users):
    return {"in": inputs.friends(max(30, users))}


def sample_counts(samples):
    return {f"in{number}": b"%d\n" % (samples // 4) for number in range(4)}


class Example(NamedTuple):
    size: int
    unit: str
    files: Callable[[int], dict[str, bytes]] = lambda size: {}
    args: str = "in out"  # {} is the size
    first: tuple[str, ...] = ()  # the examples that make its input


EXAMPLES = {
    "wordcount": Example(40_000, "KB", text),
    "lettercount": Example(40_000, "KB", text),
    "wordmean": Example(40_000, "KB", text),
    "grep": Example(40_000, "KB", text, "in out dis[a-z]+"),
    "bigrams": Example(10_000, "KB", text),
    "hourlyhits": Example(2_000_000, "lines", access_log),
    "commonfriends": Example(20_000, "users", network),
    "join": Example(1_000_000, "rows in each table", tables, "in right out"),
    "pagerank": Example(50_000, "pages, up to 5 rounds", network, "in out 5"),
    "pi": Example(25_000_000, "samples in each of 4 maps", args="4 {}"),
    "piaverage": Example(200_000_000, "samples", sample_counts, "in? out"),
    "teragen": Example(2_000_000, "rows", args="{} out"),
    "terasort": Example(2_000_000, "rows", first=("teragen {} in",)),
    "teravalidate": Example(2_000_000, "rows", first=("teragen {} rows", "terasort rows in")),
}


def jar(name, *args):
    return run(MINIHADOOP, "jar", "examples", name, *args)


def measure(name, size, rounds):
    """The best seconds of the whole command in each mode. Both modes use the store."""
    example = EXAMPLES[name]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MINIHADOOP_HOME"] = f"{folder}/home"
        for path, data in example.files(size).items():
            Path(folder, "data").write_bytes(data)
            run(MINIHADOOP, "fs", "-put", f"{folder}/data", path)
        for command in example.first:
            jar(*command.format(size).split())

        def once(mode):
            run(MINIHADOOP, "fs", "-rm", "-r", "-f", "out")
            return jar(name, f"-Dmapreduce.framework.name={mode}", *example.args.format(size).split())

        return [min(once(mode) for _ in range(rounds)) for mode in ("pseudo", "local")]


if __name__ == "__main__":
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # pip compiles what it installs
    print(f"The small input is about {SMALL:,} times smaller.\n")
    print("| example | large input | small, pseudo | small, local | large, pseudo | large, local |")
    print("|---" * 6 + "|")
    for name in sys.argv[1:] or EXAMPLES:
        size, unit, *_ = EXAMPLES[name]
        times = measure(name, size // SMALL, rounds=3) + measure(name, size, rounds=1)
        print(f"| `{name}` | {size:,} {unit} |", *(f"{each:.2f} s |" for each in times), flush=True)
