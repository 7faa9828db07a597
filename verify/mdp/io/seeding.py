"""Fix the draws of code that takes no seed."""

import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np


@contextmanager
def seeded(seed: object) -> Iterator[None]:
    """Seed Python's and NumPy's global generators, and each new one that would seed itself from the system.

    Afterwards the global generators are as they were.
    """
    from unittest.mock import patch  # It is slow to import.

    source, seed_python = random.Random(repr(seed)), random.Random.seed

    def seed_from_source(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_python(self, source.getrandbits(128) if a is None else a, version)

    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state(legacy=False))
        stack.enter_context(patch("numpy.random.bit_generator.randbits", source.getrandbits))
        stack.enter_context(patch("random.Random.seed", seed_from_source))
        random.seed(source.getrandbits(128))
        np.random.seed(source.getrandbits(32))
        yield
