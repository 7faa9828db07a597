"""A long stretch in an eighth of the room. A run on 1000 states keeps some 25,000 of them."""

from base64 import b64decode, b64encode
from functools import lru_cache
from operator import index
from typing import Any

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

    def to_json(self) -> dict[str, Any]:
        """Its bytes in base 64: a bit for each edge, and then each byte of the counts, lowest first."""
        taken, *places = (b64encode(row.tobytes()).decode() for row in (self._taken, *self._bytes))
        return {"taken": taken, "bytes": places, "before": [self._crossed, self._before], "last": self.last}


def unpacked_json(data: dict[str, Any], edges: int) -> Stretch:
    """The stretch that ``Packed.to_json`` wrote, in an MDP with so many edges."""
    taken, *places = (np.frombuffer(b64decode(text), np.uint8) for text in (data["taken"], *data["bytes"]))
    if taken.size > (edges + 7) // 8 or {row.size for row in places} != {np.bitwise_count(taken).sum()}:
        raise ValueError("a stretch does not fit the MDP")
    which, counts = _unpack(taken, np.array(places))
    crossed, before = (np.array(values, dtype=np.int64) for values in data["before"])
    tail = counts.copy()
    tail[crossed] -= before
    if not ((tail >= 0) & (tail <= counts)).all() or counts.sum(dtype=float) > 2**62:
        raise ValueError("a count is out of range")
    return Stretch(which, counts, tail, index(data["last"]))


def packed(stretch: Stretch) -> Stretch | Packed:
    """The stretch as a trace keeps it."""
    edges = stretch.edges
    pays = len(edges) >= LONG and edges[-1] < 40 * len(edges) and not is_exact(stretch.counts)
    return Packed(stretch) if pays else stretch


@lru_cache(maxsize=4)
def _unpacked(stretch: Packed) -> tuple[Array, Array]:
    return _unpack(stretch._taken, stretch._bytes)


def _unpack(taken: Array, places: Array) -> tuple[Array, Array]:
    counts = np.zeros(places.shape[1], "<i8")
    for place, values in enumerate(places):
        counts.view(np.uint8)[place::8] = values
    return np.unpackbits(taken).view(bool).nonzero()[0], counts
