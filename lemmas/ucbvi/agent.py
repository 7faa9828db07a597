"""UCBVI with Hoeffding bonuses, and a variant that plans seldom. Stages are numbered from 0."""

from math import log, sqrt
from typing import Any

import numpy as np

from verify import Array, DoublingAgent, Number, StepAgent


def L(s: Any) -> Number:
    return log(5 * s.N * s.K * s.T / s.delta)


class UCBVI(StepAgent):
    """The counts pool all stages. The bonus is ``scale`` times the paper's 7·H·L/√n.

    The paper takes the rewards as known. Here each is seen at a pair's first visit, before it is needed.
    """

    def start(self, s: Any, scale: Number = 1) -> None:
        self.H, self.width = s.horizon, scale * 7 * s.horizon * L(s)
        self.Q = np.full((self.H, s.N, s.K), float(self.H))
        self.V = np.vstack([self.Q.max(axis=2), np.zeros(s.N)])
        self.n, self.counts = np.zeros((s.N, s.K), dtype=int), np.zeros((s.N, s.K, s.N), dtype=int)
        self.R, self.bonus = np.zeros((s.N, s.K)), np.zeros((s.N, s.K))

    def act(self, h: int, x: int) -> Any:
        return self.Q[h, x].argmax()

    def update(self, h: int, x: int, a: int, r: Number, y: int) -> None:
        self.n[x, a] += 1
        self.counts[x, a, y] += 1
        self.R[x, a], self.bonus[x, a] = r, self.width / sqrt(self.n[x, a])
        if h == self.H - 1:
            self.plan()

    def plan(self) -> None:
        N, K = self.n.shape
        for h in range(self.H - 1, -1, -1):
            for x in range(N):
                for a in range(K):
                    if self.n[x, a]:
                        total = 0.0
                        for y in range(N):
                            total += self.counts[x, a, y] * self.V[h + 1, y]
                        backup = self.R[x, a] + total / self.n[x, a] + self.bonus[x, a]
                        self.Q[h, x, a] = self.clip(backup, self.Q[h, x, a])
                self.V[h, x] = self.Q[h, x].max()

    def clip(self, backup: Number, before: Number) -> Number:
        return min(before, self.H, backup)


class DoublingUCBVI(DoublingAgent):
    """Ours, not the paper's: it plans only once a pair's count has doubled, and so can run far longer."""

    def start(self, s: Any, scale: Number = 1) -> None:
        self.width = scale * 7 * s.horizon * L(s)
        self.Q = np.full((s.horizon, s.N, s.K), float(s.horizon))
        self.V = np.vstack([self.Q.max(axis=2), np.zeros(s.N)])

    def act(self, h: int, x: int) -> Any:
        return self.Q[h, x].argmax()

    def wait(self, visits: Array) -> Array:
        return np.maximum(visits.sum(axis=0), 1)

    def plan(self, counts: Array, R: Array) -> None:
        pooled = counts.sum(axis=0)
        seen = pooled.sum(axis=2) > 0
        n = pooled[seen].sum(axis=1)
        P_hat, reward = pooled[seen] / n[:, None], R.max(axis=0)[seen] + self.width / np.sqrt(n)
        for h in reversed(range(len(self.Q))):
            self.Q[h][seen] = np.minimum(self.Q[h][seen], reward + P_hat @ self.V[h + 1])
            self.V[h] = self.Q[h].max(axis=1)
