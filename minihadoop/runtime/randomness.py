"""Tasks must not draw the same random numbers, and must agree on `hash`."""

from __future__ import annotations

import gc
import sys

# For a new interpreter. With a seed of its own, a `hash(key) % n` partitioner would scatter each key.
SAME_HASHES = {"PYTHONHASHSEED": "0"}
_LARGEST_TYPED_SEED = 2**96  # one that NumPy takes from the system has 128 bits


def reseed_numpy() -> None:
    """A task has a copy of the driver's generators. `random` reseeds itself, and NumPy does not.

    A generator that was given a seed is left alone: tasks may rely on drawing the same from it.
    """
    if not (random := sys.modules.get("numpy.random")):
        return
    random.seed()
    gc.unfreeze()
    for each in gc.get_objects():
        if issubclass(type(each), random.BitGenerator):
            seed = getattr(each.seed_seq, "entropy", None)
            if isinstance(seed, int) and seed > _LARGEST_TYPED_SEED:
                each.state = type(each)().state
    gc.freeze()
