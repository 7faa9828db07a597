"""Steer a run down a possible but unlikely path, by drawing chosen pairs' first batches from other rows."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.base.numbers import Number, log_weight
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
        self.log_weight = 0.0  # ln of how likely the walks truly are, over how likely they were made
        self.tilted_departure = 0.0  # from the law of the tilted rows
        self._tilt()

    def walk(self, order: Order) -> Stretch:
        before, stretch = self._engine.departure, self._engine.walk(order)
        self.tilted_departure += self._engine.departure - before
        true, drawn = self._P.prob[self._edge[stretch.edges]], self._prob[stretch.edges]
        self.log_weight += log_weight(stretch.counts, true, drawn)
        stretch = replace(stretch, edges=self._edge[stretch.edges], last=int(self._edge[stretch.last]))
        for x, a in list(self._left):
            self._left[x, a] -= int(stretch.counts[self._P.pair[stretch.edges] == x * self._P.K + a].sum())
            if self._left[x, a] <= 0:
                del self._left[x, a]
                self._tilt()
        return stretch

    def _tilt(self) -> None:
        P = tilted = self._P
        for x, a in self._left:
            succ, weight = np.array(sorted((y, p) for y, p in self._rows[x, a].items() if p), dtype=float).T
            tilted = tilted.with_row(x, a, succ.astype(np.int64), weight / weight.sum())
        self._edge = np.searchsorted(P.pair * P.N + P.succ, tilted.pair * P.N + tilted.succ)
        self._engine, self._prob = self._build(tilted), tilted.prob
