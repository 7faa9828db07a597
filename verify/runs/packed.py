"""A long stretch in an eighth of the room. A run on 1000 states keeps some 25,000 of them."""

from functools import lru_cache

import numpy as np

from verify.base.numbers import Array, is_exact
from verify.engines.base import Stretch

LONG = 200  # edges


class Packed:
    """It reads as the ``Stretch`` that it was made from."""

    __slots__ = ("_before", "_bytes", "_crossed", "_taken", "last")

    def __init__(self, stretch: Stretch) -> None:
        taken = np.zeros(stretch.edges[-1] + 1, dtype=bool)
        taken[stretch.edges] = True
        self._taken, self.last = np.packbits(taken), stretch.last
        width = (int(stretch.counts.max()).bit_length() + 7) // 8
        self._bytes = stretch.counts.astype("<i8").view(np.uint8).reshape(-1, 8).T[:width].copy()
        before = stretch.counts - stretch.tail  # few pairs go on to another batch within one stretch
        self._crossed = before.nonzero()[0]
        self._before = before[self._crossed]

    @property
    def size(self) -> int:
        return 60 + (self._taken.size + self._bytes.size) // 8 + 2 * self._crossed.size

    @property
    def edges(self) -> Array:
        return _unpacked(self)[0]

    @property
    def counts(self) -> Array:
        return _unpacked(self)[1]

    @property
    def tail(self) -> Array:
        tail = self.counts.copy()
        tail[self._crossed] -= self._before
        return tail


def packed(stretch: Stretch) -> Stretch | Packed:
    """The stretch as a trace keeps it."""
    edges = stretch.edges
    pays = len(edges) >= LONG and edges[-1] < 40 * len(edges) and not is_exact(stretch.counts)
    return Packed(stretch) if pays else stretch


@lru_cache(maxsize=4)
def _unpacked(stretch: Packed) -> tuple[Array, Array]:
    counts = np.zeros(stretch._bytes.shape[1], "<i8")
    for place, values in enumerate(stretch._bytes):
        counts.view(np.uint8)[place::8] = values
    return np.unpackbits(stretch._taken).view(bool).nonzero()[0], counts
