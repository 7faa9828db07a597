"""An MDP as an agent imagines it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from verify.agents.samples import Batch
from verify.base.arithmetic import Array, Number
from verify.base.kernel import Kernel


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
        R = self.R.copy()
        R[x, a] = batch.reward
        return Model(self.P.with_row(x, a, batch.succ, batch.prob), R)
