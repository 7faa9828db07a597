"""Steer a run down a possible but unlikely path, by drawing chosen pairs' first batches from other rows."""

from collections.abc import Callable, Mapping

import numpy as np

from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.base.numbers import Array, Number, log_weight
from verify.engines.base import Engine, Order, Stretch

Rows = Mapping[tuple[int, int], Mapping[int, Number]]  # {(x, a): {successor: probability}}


class TiltedEngine:
    departure = 1.0  # such a run says what can happen, and nothing about how often

    def __init__(self, P: Kernel, m: int, rows: Rows, build: Callable[[Kernel], Engine]) -> None:
        for (x, a), row in rows.items():
            if not (0 <= x < P.N and 0 <= a < P.K and row.keys() <= P.row(x, a).keys()):
                raise InputError(f"the first batch of ({x}, {a}) names a transition that cannot happen")
            if not (0 < sum(row.values()) < np.inf and min(row.values()) >= 0):
                raise InputError(f"the first batch of ({x}, {a}) needs weights from 0 up, not all 0")
        self._P, self._rows, self._build = P, rows, build
        self._left = dict.fromkeys(rows, m)
        self._walks: list[tuple[Stretch, Array]] = []  # each with the probabilities that it was drawn from
        self._earlier_departure = 0.0
        self._tilt()

    @property
    def tilted_departure(self) -> float:
        """From the law of the tilted rows."""
        return self._earlier_departure + self._engine.departure

    @property
    def log_weight(self) -> float:
        """ln of how likely the walks truly are, over how likely they were made."""
        return sum(log_weight(s.counts, self._P.prob[s.edges], drawn[s.edges]) for s, drawn in self._walks)

    def walk(self, order: Order) -> Stretch:
        stretch, P = self._engine.walk(order), self._P
        if not self._left:
            return stretch
        if len(self._edge) < len(P.succ):
            stretch = Stretch(
                self._edge[stretch.edges], stretch.counts, stretch.tail, self._edge.item(stretch.last)
            )
        self._walks.append((stretch, self._prob))
        for pair, count in zip(P.pair[stretch.edges].tolist(), stretch.counts.tolist(), strict=True):
            if (key := divmod(pair, P.K)) in self._left:
                self._left[key] -= count
        if min(self._left.values()) <= 0:
            self._left = {key: left for key, left in self._left.items() if left > 0}
            self._earlier_departure = self.tilted_departure
            self._tilt()
        return stretch

    def _tilt(self) -> None:
        """An engine takes no edge of probability 0, so those are left out of its kernel."""
        P, prob = self._P, self._P.prob.copy()
        for x, a in self._left:
            row, total = self._rows[x, a], sum(self._rows[x, a].values())
            prob[P.span(x, a)] = [row.get(y, 0) / total for y in P.succ[P.span(x, a)].tolist()]
        (edge,) = prob.nonzero()
        self._prob, self._edge = prob, edge
        self._engine = self._build(Kernel(P.K, edge.searchsorted(P.offsets), P.succ[edge], prob[edge]))
