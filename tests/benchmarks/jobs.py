"""minihadoop beside Java Hadoop: `make bench`. docs/performance.md has the method and the figures."""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from tests.benchmarks import inputs

HERE = Path(__file__).resolve().parent
MINIHADOOP = str(Path(sys.executable).parent / "minihadoop")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
BUNDLES = {
    "wordcount": ["examples", "wordcount"],
    "commonfriends": ["examples", "commonfriends"],
    "sort": [str(HERE / "python" / "sort.py")],
    "chain": [str(HERE / "python" / "chain.py")],
    "tuples": [str(HERE / "python" / "hard.py"), "tuples"],
    "collatz": [str(HERE / "python" / "hard.py"), "collatz"],
}


class Work(NamedTuple):
    job: str  # empty for `fs -ls`
    data: Callable[[], bytes]
    maps: int
    reducers: int
    target: float = 2


def two_lines():
    return b"Hello World Bye World\nHello Hadoop Goodbye Hadoop\n"


WORKS = {
    "word count, two lines": Work("wordcount", two_lines, 1, 1, 15),
    "word count, 5 MB": Work("wordcount", lambda: inputs.text(5), 2, 2, 4),
    "word count, 40 MB": Work("wordcount", inputs.gcide, 2, 2, 2),
    "word count, 200 MB": Work("wordcount", lambda: inputs.text(200), 8, 2, 2.5),
    "common friends, 2 reducers": Work("commonfriends", inputs.friends, 2, 2, 2.5),
    "sort, 2 reducers": Work("sort", inputs.random_lines, 8, 2, 3),
    "common friends, 1 reducer": Work("commonfriends", inputs.friends, 2, 1, 2),
    "sort, 1 reducer": Work("sort", inputs.random_lines, 8, 1, 2),
    "10 chained small jobs": Work("chain", two_lines, 1, 1, 20),
    "`fs -ls`": Work("", two_lines, 0, 0, 15),
    "tuple keys": Work("tuples", inputs.random_lines, 8, 1),
    "arithmetic in the mapper": Work("collatz", inputs.numbers, 2, 1),
}


def run(*command):
    """The wall seconds of a whole command."""
    began = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"{shlex.join(command)} failed:\n{result.stderr[-3000:]}")
    return time.perf_counter() - began


def build_peer(hadoop, folder):
    """The same jobs in Java."""
    classpath = subprocess.check_output([hadoop, "classpath"], text=True).strip()
    run("javac", "-nowarn", "-cp", classpath, "-d", f"{folder}/classes", str(HERE / "java" / "Peer.java"))
    run("jar", "cfe", f"{folder}/peer.jar", "Peer", "-C", f"{folder}/classes", ".")
    return f"{folder}/peer.jar"


def matched_settings(size, maps, reducers):
    split = size + 1000 if maps == 1 else -(-size // maps)
    return [
        f"-Dmapreduce.input.fileinputformat.split.minsize={split}",
        f"-Dmapreduce.input.fileinputformat.split.maxsize={split}",
        f"-Dmapreduce.job.reduces={reducers}",
    ]


def digests(folder):
    return {part.name: sha256(part.read_bytes()).hexdigest() for part in Path(folder).glob("part-*")}


def measure(work, hadoop, peer, rounds, matched):
    """The median seconds of Hadoop, on local files, and of minihadoop, on its store. Outputs must agree."""
    settings = (
        matched_settings(os.path.getsize("input"), work.maps, work.reducers) if matched and work.job else []
    )
    threads = [f"-Dmapreduce.local.{kind}.tasks.maximum={CORES}" for kind in ("map", "reduce") if matched]
    theirs, ours = [hadoop, "fs", "-ls", "input"], [MINIHADOOP, "fs", "-ls", "input"]
    if work.job:
        theirs = [hadoop, "jar", peer, *settings, *threads, work.job, "input", "theirs/out"]
        ours = [MINIHADOOP, "jar", *settings, *BUNDLES[work.job], "input", "ours/out"]
    times = []
    for _ in range(rounds):
        shutil.rmtree("theirs", ignore_errors=True)
        run(MINIHADOOP, "fs", "-rm", "-r", "-f", "ours")
        times.append((run(*theirs), run(*ours)))
    if work.job:
        shutil.rmtree("ours", ignore_errors=True)
        run(MINIHADOOP, "fs", "-get", "ours/out", "ours")
        if not digests("ours") or digests("ours") != digests("theirs/out"):
            raise SystemExit(f"The outputs of {work.job} differ.")
    return [statistics.median(side) for side in zip(*times, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hadoop", default="hadoop", help="Java Hadoop's command")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-defaults", action="store_true", help="skip the runs with default settings")
    parser.add_argument("only", nargs="*", help="measure only the rows whose names hold one of these")
    options = parser.parse_args()
    hadoop = os.path.abspath(shutil.which(options.hadoop) or sys.exit(f"There is no {options.hadoop}."))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # pip compiles what it installs
    print(
        "| work | maps, reducers | Hadoop | minihadoop | ratio | target | Hadoop, defaults | ours, defaults |"
    )
    print("|---" * 8 + "|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["MINIHADOOP_HOME"] = f"{folder}/home"
        peer = build_peer(hadoop, folder)
        for name, work in WORKS.items():
            if options.only and not any(word in name for word in options.only):
                continue
            Path("input").write_bytes(work.data())
            run(MINIHADOOP, "fs", "-put", "-f", "input")
            theirs, ours = measure(work, hadoop, peer, options.rounds, matched=True)
            plain = [] if options.no_defaults else measure(work, hadoop, peer, options.rounds, matched=False)
            tasks = f"{work.maps}, {work.reducers}" if work.job else ""
            cells = [f"{theirs:.2f} s", f"{ours:.3f} s", f"{theirs / ours:.1f}x", f"{work.target}x"]
            print("", name, tasks, *cells, *(f"{each:.2f} s" for each in plain), "", sep=" | ", flush=True)


if __name__ == "__main__":
    main()
