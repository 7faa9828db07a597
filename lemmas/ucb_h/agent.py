"""Algorithm 1. Stages are numbered from 0 here, and from 1 in the paper."""

from math import log, sqrt
from typing import Any

import numpy as np

from verify import Number, StepAgent


def alpha(t: Any, H: int) -> Any:
    return (H + 1) / (H + t)


def iota(s: Any) -> Number:
    return log(s.N * s.K * s.T / s.delta)


class UCBH(StepAgent):
    """The paper says only that some absolute c works. README.md shows that √2 does."""

    def start(self, s: Any, c: Number | None = None) -> None:
        self.H = H = s.horizon
        self.c = sqrt(2) if c is None else c
        self.width = self.c * sqrt(H**3 * iota(s))
        self.Q = np.full((H, s.N, s.K), float(H))
        self.V = np.vstack([self.Q.max(axis=2), np.zeros(s.N)])  # The listing gives V no first value.
        self.n = np.zeros((H, s.N, s.K), dtype=int)
        self.bonus = np.zeros((H, s.N, s.K))  # the latest that each pair was given

    def rate(self, t: int) -> Number:
        return alpha(t, self.H)

    def act(self, h: int, x: int) -> Any:
        return self.Q[h, x].argmax()

    def update(self, h: int, x: int, a: int, r: Number, y: int) -> None:
        self.n[h, x, a] += 1
        t = self.n[h, x, a]
        self.bonus[h, x, a] = b = self.width / sqrt(t)
        self.Q[h, x, a] = (1 - self.rate(t)) * self.Q[h, x, a] + self.rate(t) * (r + self.V[h + 1, y] + b)
        self.V[h, x] = min(self.H, self.Q[h, x].max())
