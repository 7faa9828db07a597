"""Delayed Q-learning, as Strehl, Li and Littman (JMLR 2009) give it. It keeps no model.

A pair with its LEARN flag up sums m targets r + γ·V(y), each with V as it stood at that step. That is an
*attempt*. It succeeds if the mean target is 2ε₁ or more below Q, and every success raises all the flags.
"""

import numpy as np

from lemmas.rivals.agents._bounds import near_escapes, require_premises
from verify import Agent, Array, Event, Number, Setting, log


def eps1(s: Setting) -> Number:
    return s.epsilon * (1 - s.gamma) / 3


def kappa(s: Setting) -> Number:
    """The most updates that can succeed."""
    return s.N * s.K * s.vmax / eps1(s)


class DelayedQ(Agent):
    caveat = "allowed bounds only the losses above 2ε; all above ε are counted"

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.U = 0 * self.Q  # the sum of the attempt's targets
        self.l: Array = np.zeros(
            self.Q.shape, np.int64 if setting.m < 2**62 else object
        )  # how many there are
        self.learning = np.ones_like(self.known)  # LEARN
        self.changed = np.zeros_like(self.known)  # b ≤ t*: Q has changed since the attempt began

    @staticmethod
    def sample_size(s: Setting) -> Number:
        width = s.rmax + s.gamma * s.vmax
        return width**2 / (2 * eps1(s) ** 2) * log(3 * s.N * s.K * (1 + kappa(s)) / s.delta)

    @staticmethod
    def mistake_bound(s: Setting) -> Number:
        require_premises(s)
        return near_escapes((2 * s.m + 1) * kappa(s), s.epsilon / s.vmax, s.gamma, s.delta / 3)

    def wants(self) -> Array:
        return self.learning

    def wait(self, filled: Array) -> Array:
        return self.wants() * (self.setting.m - self.l)

    def learn(self, event: Event) -> bool:
        x, a, s, steps = event.x, event.a, self.setting, event.since
        count = np.where(self.learning[steps.x, steps.a], steps.count, 0).astype(self.l.dtype)
        target = steps.reward + s.gamma * self.V[steps.y]
        np.add.at(self.l, (steps.x, steps.a), count)
        np.add.at(self.U, (steps.x, steps.a), count.astype(self.U.dtype) * target)

        mean = self.U[x, a] / s.m
        success = self.Q[x, a] - mean >= 2 * eps1(s)
        if success:
            self.Q[x, a] = mean + eps1(s)
            self.learning[:] = True
            self.changed = self.l > 0
        elif not self.changed[x, a]:
            self.learning[x, a] = False
        self.U[x, a], self.l[x, a], self.changed[x, a] = 0 * mean, 0, False
        self.known[x, a] = True
        return success
