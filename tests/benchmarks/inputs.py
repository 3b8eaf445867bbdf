"""The benchmarks' inputs. All but the dictionary are made up, from fixed seeds."""

import gzip
from pathlib import Path
from random import Random

import numpy as np

GCIDE = Path("/usr/share/dictd/gcide.dict.dz")


def gcide():
    """40 MB of real text: Debian's dict-gcide, made valid UTF-8."""
    if not GCIDE.exists():
        raise SystemExit("This needs Debian's dictionary: apt-get install dict-gcide")
    return gzip.decompress(GCIDE.read_bytes()).decode("utf-8", "ignore").encode()


def text(megabytes):
    """The dictionary, cut after a line or repeated."""
    whole = gcide()
    size = megabytes * len(whole) // 40
    data = (whole * (size // len(whole) + 1))[:size]
    return data[: data.rindex(b"\n") + 1]


def friends(users=20_000):
    random = Random(1)
    names = [f"u{number}" for number in range(users)]
    return "".join(
        " ".join([name, *random.sample(names, random.randint(5, 30))]) + "\n" for name in names
    ).encode()


def random_lines(count=2_000_000, seed=1):
    """Lines of 100 bytes."""
    table = np.random.default_rng(seed).integers(33, 127, (count, 100), np.uint8)
    table[:, -1] = ord("\n")
    return table.tobytes()


def numbers(count=1_000_000):
    return b"".join(b"%d\n" % number for number in range(1, count + 1))
