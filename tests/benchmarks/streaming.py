"""Streaming word count beside madoop and a shell pipeline: python -m tests.benchmarks.streaming [ROUNDS]

It needs madoop (pip install madoop) and Debian's dict-gcide.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.inputs import gcide
from tests.support import BIN

MAPPER = """\
#!/usr/bin/env python3
import sys

for line in sys.stdin:
    for word in line.split():
        print(f"{word}\\t1")
"""
REDUCER = """\
#!/usr/bin/env python3
import sys

current, total = None, 0
for line in sys.stdin:
    word, count = line.rstrip("\\n").split("\\t", 1)
    if word != current:
        if current is not None:
            print(f"{current}\\t{total}")
        current, total = word, 0
    total += int(count)
if current is not None:
    print(f"{current}\\t{total}")
"""
JOB = "-input input -output output -mapper ./mapper.py -reducer ./reducer.py -numReduceTasks 2"
OURS = "minihadoop"
COMMANDS = {
    OURS: f"minihadoop streaming -files mapper.py,reducer.py {JOB}",
    "madoop": f"madoop {JOB}",
    "shell pipeline": "mkdir output; ./mapper.py <input/text | LC_ALL=C sort | ./reducer.py >output/part-0",
}


def shell(command):
    return subprocess.run(command, shell=True, check=True, capture_output=True).stdout


def timed(name):
    """The seconds that a command takes, and the lines of its result."""
    began = time.perf_counter()
    shell(COMMANDS[name])
    seconds = time.perf_counter() - began
    files = "minihadoop fs -" if name == OURS else ""
    lines = sorted(shell(f"{files}cat output/part-*").splitlines())
    shell(f"{files}rm -r output")
    return seconds, lines


def measure(text, rounds):
    Path("input/text").write_bytes(text)
    shell("minihadoop fs -put -f input/text input/text")
    seconds = {name: [] for name in COMMANDS}
    for _ in range(rounds):
        results = []
        for name, times in seconds.items():
            took, lines = timed(name)
            times.append(took)
            results.append(lines)
        assert all(lines == results[0] for lines in results), "the results differ"
    return {name: median(times) for name, times in seconds.items()}


def main(rounds=3):
    os.environ["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
    os.environ.pop("PYTHONUNBUFFERED", None)  # it would slow only the other two
    if not shutil.which("madoop"):
        raise SystemExit("This needs madoop: pip install madoop")
    text = gcide()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["MINIHADOOP_HOME"] = f"{folder}/home"
        for name, source in (("mapper.py", MAPPER), ("reducer.py", REDUCER)):
            Path(name).write_text(source)
            Path(name).chmod(0o755)
        shell("mkdir input; minihadoop fs -mkdir input")
        print("| Streaming word count, 2 reducers | seconds | times minihadoop's |\n|---|---|---|")
        for size, data in (("40 MB", text), ("10 kB", text[: text.index(b"\n", 10_000) + 1])):
            seconds = measure(data, rounds)
            for name, took in seconds.items():
                print(f"| {size}, {name} | {took:.2f} | {took / seconds[OURS]:.2f} |", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
