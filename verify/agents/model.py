"""An MDP as an agent imagines it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from verify.agents.samples import Batch
from verify.base.kernel import Kernel
from verify.base.numbers import Array, Number

LARGE = 100  # pairs
REVISIONS = 64  # of a large model, between two that are kept whole


@dataclass(frozen=True, eq=False)
class Model:
    """Sparse rows and mean rewards. A model is never modified: ``with_row`` gives another."""

    P: Kernel
    R: Array  # (N, K)

    _revisions = 0

    @classmethod
    def self_loops(cls, N: int, K: int, reward: Number) -> Model:
        """Every pair stays put and pays ``reward``, a float or a fraction."""
        return cls(Kernel.self_loops(N, K, reward**0), np.full((N, K), reward))

    def with_row(self, x: int, a: int, batch: Batch) -> Model:
        row = x, a, batch.succ, batch.prob, batch.reward
        if self.R.size < LARGE or self._revisions == REVISIONS:
            return with_row(self, *row)
        revision = object.__new__(_Revision)
        vars(revision).update(_base=self, _row=row, _revisions=self._revisions + 1)
        return revision


class _Revision(Model):
    """Another model and one row. A trace keeps every model, and could not hold large ones whole."""

    def __getattr__(self, name: str) -> Any:
        if name not in ("P", "R"):
            raise AttributeError(name)
        return getattr(_whole(self), name)


def with_row(model: Model, x: int, a: int, succ: Array, prob: Array, reward: Number) -> Model:
    R = model.R.copy()
    R[x, a] = reward
    return Model(model.P.with_row(x, a, succ, prob), R)


def numbers_in(model: Model) -> int:
    """About how many it holds of its own."""
    return 50 if isinstance(model, _Revision) else 2 * (model.R.size + len(model.P.succ))


@lru_cache(maxsize=8)
def _whole(revision: _Revision) -> Model:
    return with_row(revision._base, *revision._row)
