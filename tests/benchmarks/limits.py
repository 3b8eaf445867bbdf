"""Memory, scaling and many small tasks: python -m tests.benchmarks.limits [memory] [cores] [many]"""

import os
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import inputs
from tests.benchmarks.jobs import HERE, MINIHADOOP, run

SHAPES = ("distinct", "one key", "large values", "burst")
# From a small process of its own, since a child's peak starts at the size of whatever forked it.
PEAK = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
open("peak", "w").write(str(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024))"""


def job(*args, before=()):
    run(MINIHADOOP, "fs", "-rm", "-r", "-f", "out")
    return run(*before, MINIHADOOP, "jar", *args, "out")


def put_shape(shape, megabytes):
    with open("in", "wb") as file:
        if shape == "burst":  # one line, for which the mapper writes that many megabytes
            file.write(b"%d\n" % (megabytes * 10_000))
        for seed in range(0 if shape == "burst" else megabytes // 10):
            lines = inputs.random_lines(100_000, seed)
            file.write(lines.replace(b"\n", b" ")[:-1] + b"\n" if shape == "large values" else lines)
    run(MINIHADOOP, "fs", "-put", "-f", "in")
    os.unlink("in")


def memory():
    print("| shape | 200 MB | 2 GB | time per byte | largest process |\n|---|---|---|---|---|")
    for shape in SHAPES:
        seconds = []
        for megabytes in (200, 2000):
            put_shape(shape, megabytes)
            seconds.append(
                job(str(HERE / "python/shapes.py"), shape, "in", before=(sys.executable, "-c", PEAK))
            )
        small, large = seconds
        peak = Path("peak").read_text()
        print(
            f"| {shape} | {small:.1f} s | {large:.1f} s | {large / small / 10:.2f}x | {peak} MB |", flush=True
        )


def cores():
    Path("text").write_bytes(inputs.text(200))
    run(MINIHADOOP, "fs", "-put", "text")
    command = "examples", "wordcount", "-Dmapreduce.job.maps=8", "-Dmapreduce.job.reduces=2", "text"
    first, second = sorted(os.sched_getaffinity(0))[:2]
    one, two = (job(*command, before=("taskset", "-c", cpus)) for cpus in (f"{first}", f"{first},{second}"))
    print(f"200 MB word count: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f}x")


def many():
    os.mkdir("tiny")
    for number in range(5000):
        Path("tiny", str(number)).write_text(f"hello world {number}\n")
    Path("five").write_bytes(inputs.text(5))
    run(MINIHADOOP, "fs", "-put", "tiny", "five", ".")
    few_files = "sh", "-c", 'ulimit -n 64 && exec "$@"', "sh"
    print(f"5,000 tiny files: {job('examples', 'wordcount', 'tiny', before=few_files):.1f} s")
    reducers = "-Dmapreduce.job.reduces=200"
    print(f"200 reducers on 5 MB: {job('examples', 'wordcount', reducers, 'five', before=few_files):.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["MINIHADOOP_HOME"] = f"{folder}/home"
        for part in (memory, cores, many):
            if part.__name__ in sys.argv or len(sys.argv) == 1:
                part()
