"""An MDP as an agent imagines it."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from verify.agents.samples import Batch
from verify.base.kernel import Kernel
from verify.base.numbers import Array, Number

LARGE = 100  # pairs
REVISED = 1 / 8  # the share of a large model's rows that may change before it is kept whole again

Row: TypeAlias = tuple[int, int, Array, Array, Number]  # a pair, its successors, their chances and its reward


@dataclass(frozen=True, eq=False)
class Model:
    """Sparse rows and mean rewards. A model is never modified: ``with_row`` gives another."""

    P: Kernel
    R: Array  # (N, K)

    @classmethod
    def self_loops(cls, N: int, K: int, reward: Number) -> Model:
        """Every pair stays put and pays ``reward``, a float or a fraction."""
        return cls(Kernel.self_loops(N, K, reward**0), np.full((N, K), reward))

    def with_row(self, x: int, a: int, batch: Batch) -> Model:
        base, rows = self._revisions()
        row = x, a, batch.succ, batch.prob, batch.reward
        if base.R.size < LARGE or len(rows) > REVISED * base.R.size:
            return _with_rows(self, [row])
        rows.append(row)
        revision = object.__new__(_Revision)
        vars(revision).update(_base=base, _rows=rows, _count=len(rows))
        return revision

    def _revisions(self) -> tuple[Model, list[Row]]:
        """A whole model, and the rows that make this one of it, in a list that may be added to."""
        return self, []


class _Revision(Model):
    """A whole model and some rows. A trace keeps every model, and could not hold large ones whole."""

    def _revisions(self) -> tuple[Model, list[Row]]:
        if "P" in vars(self):  # ``dataclasses.replace`` has made it, and it is whole.
            return self, []
        return self._base, self._rows if len(self._rows) == self._count else self._rows[: self._count]

    def __getattr__(self, name: str) -> Any:
        if name not in ("P", "R"):
            raise AttributeError(name)
        earlier = [(n, whole) for rows, n, whole in tuple(_recent) if rows is self._rows and n <= self._count]
        done, whole = max(earlier, key=lambda each: each[0], default=(0, self._base))
        if done < self._count:
            whole = _with_rows(whole, self._rows[done : self._count])
            _recent.append((self._rows, self._count, whole))
        return getattr(whole, name)


_recent: deque[tuple[list[Row], int, Model]] = deque(maxlen=8)  # revisions that have been made whole


def _with_rows(model: Model, rows: Sequence[Row]) -> Model:
    R = model.R.copy()
    for x, a, _, _, reward in rows:
        R[x, a] = reward
    return Model(model.P.with_rows({x * model.P.K + a: (succ, prob) for x, a, succ, prob, _ in rows}), R)


def numbers_in(model: Model) -> int:
    """About how many it holds of its own."""
    return 50 if isinstance(model, _Revision) else 2 * (model.R.size + len(model.P.succ))
