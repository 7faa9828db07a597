"""Sparse transition rows, in floats or in fractions.

There are N states and K actions. The pair (x, a) has index x·K + a, and an *edge* is one stored entry.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from verify.base.caching import cached_property
from verify.base.compiled import compiled
from verify.base.numbers import Array, Number, is_exact, rationals
from verify.base.work import spend

MANY = 5000  # edges, from which a compiled product pays


@dataclass(frozen=True, eq=False)
class Kernel:
    """One distribution over states for each pair. No row is empty, and no array is ever modified."""

    K: int
    offsets: Array  # (N·K + 1,) int64: pair p owns the edges offsets[p]:offsets[p + 1]
    succ: Array  # (edges,) int64, increasing within a row
    prob: Array  # (edges,) float64, or Fractions

    @classmethod
    def from_rows(cls, K: int, rows: Iterable[Mapping[int, Number]], dtype: type = float) -> Kernel:
        """Build from one ``{successor: probability}`` for each pair, in pair order."""
        items = [sorted(row.items()) for row in rows]
        return cls(
            K,
            np.cumsum([0, *map(len, items)]),
            np.array([y for row in items for y, _ in row], dtype=np.int64),
            np.array([p for row in items for _, p in row], dtype=dtype),
        )

    @classmethod
    def from_dense(cls, P: Array) -> Kernel:
        """Build from an (N, K, N) array."""
        if P.ndim != 3 or len(P) != P.shape[2]:
            raise ValueError(f"a dense kernel has the shape (N, K, N), not {P.shape}")
        rows = P.reshape(-1, len(P))
        if not (rows.astype(float).min() >= -1e-12 and abs(rows.astype(float).sum(axis=1) - 1).max() < 1e-9):
            raise ValueError("each row of a dense kernel must be probabilities that sum to 1")
        pairs, succ = np.nonzero(rows)
        return cls(
            P.shape[1], np.searchsorted(pairs, np.arange(len(rows) + 1)), succ.copy(), rows[pairs, succ]
        )

    @classmethod
    def self_loops(cls, N: int, K: int, one: Number = 1.0) -> Kernel:
        return cls(K, np.arange(N * K + 1), np.arange(N).repeat(K), np.full(N * K, one))

    @cached_property
    def N(self) -> int:
        return (len(self.offsets) - 1) // self.K

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.N, self.K, self.N

    @cached_property
    def sizes(self) -> Array:
        """(N·K,) the number of edges in each row."""
        return self.offsets[1:] - self.offsets[:-1]

    @cached_property
    def widest(self) -> int:
        """The most edges in a row."""
        return int(self.sizes.max())

    @cached_property
    def pair(self) -> Array:
        """(edges,) the pair that owns each edge."""
        return np.arange(self.N * self.K).repeat(self.sizes)

    @cached_property
    def _source(self) -> Array:
        """(edges,) the state that each edge leaves."""
        return self.pair // self.K

    def span(self, x: int, a: int) -> slice:
        """The edges of (x, a)."""
        return slice(self.offsets.item(x * self.K + a), self.offsets.item(x * self.K + a + 1))

    def row(self, x: int, a: int) -> dict[int, Number]:
        edges = self.span(x, a)
        return dict(zip(self.succ[edges].tolist(), self.prob[edges].tolist(), strict=True))

    def total(self, by_edge: Array) -> Array:
        """(N, K) sums of a quantity over each row's edges."""
        return np.add.reduceat(by_edge, self.offsets[:-1]).reshape(-1, self.K)

    def __matmul__(self, V: Array) -> Array:
        """(N, K) expectations P(x, a)·V. For (N, d) features they are (N, K, d)."""
        if len(V := np.asarray(V)) != self.N:
            raise ValueError(f"P @ V needs a V with {self.N} rows, one for each state, and not {len(V)}")
        if V.ndim == 2:
            return np.add.reduceat(self.prob[:, None] * V[self.succ], self.offsets[:-1]).reshape(
                self.N, self.K, -1
            )
        if len(self.succ) > MANY and V.shape == (self.N,) and V.dtype == self.prob.dtype == float:
            return _expected(self.offsets, self.succ, self.prob, V.copy()).reshape(-1, self.K)
        return self.total(self.prob * V[self.succ])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        """(N, K, N), as a new array."""
        return self._dense(np.arange(self.N * self.K)).reshape(self.shape).astype(dtype or self.prob.dtype)

    def __getitem__(self, index: Any) -> Any:
        """As the dense array would give it. A single row is made alone."""
        if isinstance(index, tuple) and len(index) == 2 and all(isinstance(i, Integral) for i in index):
            return self._dense(np.array([range(self.N)[index[0]] * self.K + range(self.K)[index[1]]]))[0]
        return np.asarray(self)[index]

    def __mul__(self, other: Any) -> Array:
        return np.asarray(self) * other

    __rmul__ = __mul__  # so that ``gamma * P @ V`` means what it says

    def __add__(self, other: Any) -> Array:
        return np.asarray(self) + np.asarray(other)

    def __sub__(self, other: Any) -> Array:
        return np.asarray(self) - np.asarray(other)

    def _dense(self, pairs: Array) -> Array:
        spend(10 + len(pairs) * (1 + self.N / 50))
        rows = np.full((len(pairs), self.N), 0 * self.prob[0], dtype=self.prob.dtype)
        for row, start, end in zip(rows, self.offsets[pairs], self.offsets[pairs + 1], strict=True):
            row[self.succ[start:end]] = self.prob[start:end]
        return rows

    def with_row(self, x: int, a: int, succ: Array, prob: Array) -> Kernel:
        """A copy with one row replaced."""
        return self.with_rows({x * self.K + a: (succ, prob)})

    def with_rows(self, rows: Mapping[int, tuple[Array, Array]]) -> Kernel:
        """A copy in which these pairs have these successors and probabilities."""
        succ: list[Array] = []
        prob: list[Array] = []
        offsets, done = self.offsets.copy(), 0
        for pair in sorted(rows):
            start, end = self.offsets.item(pair), self.offsets.item(pair + 1)
            succ += self.succ[done:start], rows[pair][0]
            prob += self.prob[done:start], rows[pair][1]
            if more := len(succ[-1]) - (end - start):
                offsets[pair + 1 :] += more
            done = end
        return Kernel(
            self.K,
            offsets,
            np.concatenate([*succ, self.succ[done:]]),
            np.concatenate([*prob, self.prob[done:]]),
        )

    def where(self, mask: Array, other: Kernel) -> Kernel:
        """This kernel's rows on the pairs of an (N, K) mask, and the other's elsewhere."""
        mask = mask.ravel()
        sizes = np.where(mask, self.sizes, other.sizes)
        offsets = np.concatenate([[0], np.cumsum(sizes)])
        first = np.where(mask, self.offsets[:-1], other.offsets[:-1] + len(self.succ))
        source = (first - offsets[:-1]).repeat(sizes) + np.arange(offsets[-1])
        return Kernel(
            self.K,
            offsets,
            np.concatenate([self.succ, other.succ])[source],
            np.concatenate([self.prob, other.prob])[source],
        )

    def distance(self, other: Kernel) -> Array:
        """(N, K) the L1 distance between this kernel's rows and the other's."""
        keys = np.concatenate([self.pair * self.N + self.succ, other.pair * self.N + other.succ])
        order = np.argsort(keys, kind="stable")
        (first,) = np.diff(keys := keys[order], prepend=-1).nonzero()
        gaps = abs(np.add.reduceat(np.concatenate([self.prob, -other.prob])[order], first))
        rows = first.searchsorted(self.offsets[:-1] + other.offsets[:-1])
        return np.add.reduceat(gaps, rows).reshape(-1, self.K)

    def exact(self) -> Kernel:
        """The same rows in fractions, each summing to exactly 1."""
        if is_exact(self.prob):
            return self
        prob = rationals(self.prob)
        return Kernel(self.K, self.offsets, self.succ, prob / self.total(prob).ravel()[self.pair])

    def floats(self) -> Kernel:
        return self if self.prob.dtype == float else replace(self, prob=self.prob.astype(float))


@compiled
def _expected(offsets: Array, succ: Array, prob: Array, V: Array) -> Array:
    means = np.zeros(len(offsets) - 1)
    for p in range(len(means)):
        mean = 0.0
        for e in range(np.uint64(offsets[p]), np.uint64(offsets[p + 1])):
            mean += prob[e] * V[np.uint64(succ[e])]
        means[p] = mean
    return means
