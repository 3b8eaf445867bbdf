"""Other keys, values and formats, in both modes: python -m tests.benchmarks.variety [KIND...]"""

import gzip
import json
import os
import sys
import tempfile
from pathlib import Path
from random import Random

from tests.benchmarks.jobs import HERE, MINIHADOOP, run
from tests.benchmarks.limits import job
from tests.benchmarks.python.kinds import KINDS

ROWS = 2_000_000
BUNDLE = str(HERE / "python/kinds.py")


def put_inputs():
    """Two files of each format. The 50,000 names are Latin, Cyrillic and Japanese."""
    random = Random(2)
    letters = "abcdefghijklmnop", "абвгдежзиклмн", "あいうえおかきくけこ"
    names = ["".join(random.choices(random.choice(letters), k=random.randint(4, 12))) for _ in range(50_000)]
    for part in ("a", "b"):
        rows = [
            (name, random.randrange(365), random.randrange(10**5) / 100)
            for name in random.choices(names, k=ROWS // 2)
        ]
        text = "".join("{}\t{}\t{}\n".format(*row) for row in rows)
        objects = (json.dumps(dict(zip(("name", "day", "amount"), row, strict=True))) for row in rows)
        for path, data in {
            f"text/{part}": text.encode(),
            f"gzip/{part}.gz": gzip.compress(text.encode(), 1),
            f"csv/{part}": ("name,day,amount\n" + text.replace("\t", ",")).encode(),
            f"jsonl/{part}": "\n".join(objects).encode(),
        }.items():
            Path(path).parent.mkdir(exist_ok=True)
            Path(path).write_bytes(data)
    run(MINIHADOOP, "fs", "-put", "text", "gzip", "csv", "jsonl", ".")
    run(MINIHADOOP, "jar", BUNDLE, "map only", "text", "typed")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["MINIHADOOP_HOME"] = f"{folder}/home"
        put_inputs()
        print("| 2 million rows | pseudo-distributed | local |\n|---|---|---|")
        for name in sys.argv[1:] or [*KINDS, "gzip"]:
            args = (
                name if name in KINDS else next(iter(KINDS)),
                name if name in ("gzip", "csv", "jsonl", "typed") else "text",
            )
            times = (job(BUNDLE, f"-Dmapreduce.framework.name={mode}", *args) for mode in ("pseudo", "local"))
            print(f"| {name} |", *(f"{each:.1f} s |" for each in times), flush=True)
