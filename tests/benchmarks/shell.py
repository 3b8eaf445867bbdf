"""The shell beside real Hadoop and its HDFS: python -m tests.benchmarks.shell [MEGABYTES [FILES]]"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from minihadoop.core.config import Configuration
from minihadoop.fs.hdfs import StoreFileSystem
from tests.support import BIN, REFERENCE

SMALL = ["-mkdir /d{}", "-put small /d{}", "-ls /d{}", "-cat /d{}/small", "-rm -r /d{}"]
ROUNDS = 3


def run(side, line):
    """Seconds and peak megabytes of one command, whose output goes through a pipe."""
    program, env = side
    drain = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    start = time.perf_counter()
    process = subprocess.Popen([program, "fs", *line.split()], env=env, stdout=drain.stdin)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    drain.communicate()
    assert process.returncode == 0, line
    return seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def compare(sides, label, line, rounds, after=None):
    results = [[] for _ in sides]
    for turn in range(rounds):
        for side, found in zip(sides, results, strict=True):
            found.append(run(side, line.format(turn)))
            if after:
                after(side, turn)
    ours, theirs = (statistics.median(seconds for seconds, _ in found) for found in results)
    peak = max(megabytes for _, megabytes in results[0])
    print(f"| `{label}` | {ours:.3f} | {theirs:.3f} | {theirs / ours:.1f}x | {peak:.0f} |", flush=True)


@contextmanager
def reference_hdfs(folder):
    exports = subprocess.run([REFERENCE, "start-hdfs", folder], check=True, capture_output=True, text=True)
    try:
        yield REFERENCE, {**os.environ, **dict(re.findall(r"export (\w+)=(\S+)", exports.stdout))}
    finally:
        subprocess.run([REFERENCE, "stop-hdfs", folder], check=True, capture_output=True)


def beside_the_reference(sides, megabytes):
    Path("small").write_text("hello world\n")
    with open("large", "wb") as file:
        file.writelines([os.urandom(2**20)] * megabytes)
    print("| Command | minihadoop (s) | Hadoop (s) | Faster by | Our peak (MB) |\n|---|--:|--:|--:|--:|")
    for line in SMALL:
        compare(sides, line.split()[0], line, ROUNDS)
    os.sync()
    compare(sides, f"-put of {megabytes} MB", "-put large /large{}", 3, after=lambda *_: os.sync())
    compare(sides, f"-cat of {megabytes} MB", "-cat /large2", 3)
    for side in sides:
        run(side, "-rm /large*")


def many_files(side, files):
    """A tree of a tenth of the files goes in with -put, and the full one straight through the store."""
    for number in range(files // 10):
        Path(f"tree/{number // 1000}").mkdir(parents=True, exist_ok=True)
        Path(f"tree/{number // 1000}/{number}").write_bytes(bytes(500))
    put, _ = run(side, "-put tree /tenth")
    fs = StoreFileSystem("hdfs://localhost:8020", Configuration())
    with fs.batch():
        for number in range(files):
            with fs.create(f"/full/{number // 1000}/{number}") as file:
                file.write(bytes(500))
    print(f"\n| Command | {files // 10:,} files (s) | {files:,} files (s) |\n|---|--:|--:|")
    print(f"| `-put` of a folder | {put:.2f} | |")
    for verb in ("-ls -R", "-du", "-rm -r"):
        tenth, full = (run(side, f"{verb} {folder}")[0] for folder in ("/tenth", "/full"))
        print(f"| `{verb}` | {tenth:.2f} | {full:.2f} |", flush=True)


def main(megabytes=1024, files=100_000):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["MINIHADOOP_HOME"] = f"{folder}/home"
        ours = (BIN / "minihadoop", dict(os.environ))
        with reference_hdfs(f"{folder}/hdfs") as theirs:
            beside_the_reference([ours, theirs], megabytes)
        many_files(ours, files)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
