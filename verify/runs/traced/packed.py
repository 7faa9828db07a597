"""A long stretch in an eighth of the room, on a shelf. A run on 1000 states keeps some 25,000 of them."""

from base64 import b64decode, b64encode
from operator import index
from typing import Any

import numpy as np

from verify.base.numbers import Array, is_exact
from verify.engines.base import Stretch
from verify.runs.traced.shelf import Shelf, Shelved

LONG = 200  # edges
NO_TAIL = np.zeros(0, np.int64)


class Packed(Shelved[Stretch]):
    """It reads as the ``Stretch`` that it was made from."""

    __slots__ = ("last",)
    size = 30  # the numbers that it takes in memory, beside the shelf

    def __init__(self, shelf: Shelf, stretch: Stretch) -> None:
        super().__init__(shelf, stretch, _pack(stretch))
        self.last = stretch.last

    @property
    def edges(self) -> Array:
        return self.get().edges

    @property
    def counts(self) -> Array:
        return self.get().counts

    @property
    def tail(self) -> Array:
        _, _, crossed, before = self._shelf.read(self._place)
        return _tail(self.counts, _indices(crossed), _from_bytes(before))

    def _restored(self, stored: Any) -> Stretch:
        """Few read the tail, so it is left out."""
        return Stretch(_indices(stored[0]), _from_bytes(stored[1]), NO_TAIL, self.last)

    def __reduce__(self) -> tuple[Any, ...]:
        return Stretch, (self.edges, self.counts, self.tail, self.last)

    def to_json(self) -> dict[str, Any]:
        """Its bytes in base 64: a bit for each edge, and then each byte of the counts, lowest first."""
        taken, places, crossed, before = self._shelf.read(self._place)
        taken, *places = (b64encode(row.tobytes()).decode() for row in (taken, *places))
        before = [_indices(crossed), _from_bytes(before)]
        return {"taken": taken, "bytes": places, "before": before, "last": self.last}


def unpacked_json(data: dict[str, Any], edges: int) -> Stretch:
    """The stretch that ``Packed.to_json`` wrote, in an MDP with so many edges."""
    taken, *places = (np.frombuffer(b64decode(text), np.uint8) for text in (data["taken"], *data["bytes"]))
    if taken.size > (edges + 7) // 8 or {row.size for row in places} != {np.bitwise_count(taken).sum()}:
        raise ValueError("a stretch does not fit the MDP")
    crossed, before = (np.array(values, dtype=np.int64) for values in data["before"])
    tail = _tail(counts := _from_bytes(np.array(places)), crossed, before)
    if not ((tail >= 0) & (tail <= counts)).all() or counts.sum(dtype=float) > 2**62:
        raise ValueError("a count is out of range")
    return Stretch(_indices(taken), counts, tail, index(data["last"]))


def packed(stretch: Stretch, shelf: Shelf) -> Stretch | Packed:
    """The stretch as a trace keeps it."""
    edges = stretch.edges
    pays = len(edges) >= LONG and edges[-1] < 40 * len(edges) and not is_exact(stretch.counts)
    return Packed(shelf, stretch) if pays else stretch


def _pack(stretch: Stretch) -> tuple[Array, Array, Array, Array]:
    """Its edges and their counts. Then those that went on to another batch, and their counts before that."""
    taken, before = np.zeros(stretch.edges[-1] + 1, dtype=bool), stretch.counts - stretch.tail
    taken[stretch.edges], crossed = True, before > 0
    return np.packbits(taken), _to_bytes(stretch.counts), np.packbits(crossed), _to_bytes(before[crossed])


def _tail(counts: Array, crossed: Array, before: Array) -> Array:
    tail = counts.copy()
    tail[crossed] -= before
    return tail


def _indices(bits: Array) -> Array:
    return np.unpackbits(bits).view(bool).nonzero()[0]


def _to_bytes(counts: Array) -> Array:
    """A row for each byte that the largest count needs, lowest first."""
    width = (int(counts.max(initial=0)).bit_length() + 7) // 8
    return counts.astype("<i8").view(np.uint8).reshape(-1, 8).T[:width].copy()


def _from_bytes(places: Array) -> Array:
    counts = np.zeros(places.shape[1], "<i8")
    for place, values in enumerate(places):
        counts.view(np.uint8)[place::8] = values
    return counts
