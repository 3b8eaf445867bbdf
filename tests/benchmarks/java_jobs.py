"""A Java word count here and on the reference: python -m tests.benchmarks.java_jobs [MEGABYTES]

Both have their default settings. The reference runs on local files; we run on the store and on local files.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks import inputs
from tests.java.support import PROGRAMS
from tests.support import BIN, REFERENCE, Command


def timed(command, input, output):
    start = time.perf_counter()
    subprocess.run([*command, "jar", "wc.jar", "WordCount", input, output], check=True, capture_output=True)
    return time.perf_counter() - start


def compare(mh, title, input, rounds):
    ours = BIN / "minihadoop"
    commands = {"reference": [REFERENCE], "store": [ours], "local": [ours, "--config", "local"]}
    times = {name: [] for name in commands}
    for turn in range(rounds):
        for name, command in commands.items():
            times[name].append(timed(command, input, f"{input}-{name}-{turn}"))
    expected = Path(f"{input}-reference-0/part-r-00000").read_bytes()
    assert mh(f"fs -cat {input}-store-0/part-r-00000", text=False).stdout == expected
    assert Path(f"{input}-local-0/part-r-00000").read_bytes() == expected
    reference, *rest = map(statistics.median, times.values())
    cells = (f"{seconds:.2f} s ({seconds / reference:.2f}x)" for seconds in rest)
    print(f"| {title} | {reference:.2f} s | {' | '.join(cells)} |", flush=True)


def main(megabytes=200):
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["MINIHADOOP_HOME"] = f"{folder}/home"
        mh = Command()
        mh("com.sun.tools.javac.Main", "-d", "classes", PROGRAMS / "WordCount.java")
        subprocess.run(["jar", "cf", "wc.jar", "-C", "classes", "."], check=True)
        Path("local").mkdir()
        Path("local/core-site.yaml").write_text("fs.defaultFS: file:///\n")
        Path("small").write_text("Hello World Bye World\nHello Hadoop Goodbye Hadoop\n")
        Path("large").write_bytes(inputs.text(megabytes))
        mh("fs -put small large .")
        timed([REFERENCE], "small", "warm-reference")
        first = timed([BIN / "minihadoop"], "small", "first")
        timed([BIN / "minihadoop", "--config", "local"], "small", "warm-local")
        print("| Java word count | Hadoop, local files | minihadoop, store | minihadoop, local files |")
        print("|---|---|---|---|")
        compare(mh, "two lines (median of 5)", "small", 5)
        compare(mh, f"{megabytes} MB", "large", 1)
        print(f"\nThe first run in a new home, which compiles and archives classes: {first:.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
