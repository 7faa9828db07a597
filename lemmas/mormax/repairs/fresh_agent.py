"""Our repair of Mormax: it judges a row by fresh samples, as the paper's proof assumes that Mormax does.

A batch is an *attempt* if it is the pair's first, or if the model has changed since the pair's previous
batch began. At the end of an attempt the row is adopted exactly when it lowers Q(x, a) by γε₂ or more.
"""

import numpy as np

from lemmas.mormax.constants import eps2, make_sense, usual_bound
from verify import Agent, Array, Event, Number, Setting, log, require


def most_adoptions(s: Setting) -> Number:
    return s.N * s.K * s.vmax / (s.gamma * eps2(s))


def most_non_nice_visits(s: Setting) -> Number:
    return 2 * s.m * (most_adoptions(s) + s.N * s.K)


class MormaxFresh(Agent):
    caveat = "allowed is the claim fresh-mistakes, which rests on a proof sketch"

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.attempt = np.ones_like(self.known)  # the open batch is an attempt
        self.changed = np.zeros_like(self.known)  # the model has changed since the open batch began

    @staticmethod
    def sample_size(s: Setting) -> Number:
        return s.vmax**2 / (2 * eps2(s) ** 2) * log(4 * s.N * s.K * (most_adoptions(s) + 1) / s.delta)

    @staticmethod
    def mistake_bound(s: Setting) -> Number:
        require(make_sense(s) and s.bound == "standard", "ε < Vmax, δ₁ < 1 and Vmax ≥ Rmax/(1−γ)")
        return usual_bound(s, most_non_nice_visits(s) + most_adoptions(s))

    def wants(self) -> Array:
        return self.attempt | self.changed

    def learn(self, event: Event) -> bool | None:
        x, a, s = event.x, event.a, self.setting
        adopted = None
        if self.attempt[x, a]:
            self.known[x, a] = True
            adopted = self.backup(event.batch) <= self.Q[x, a] - s.gamma * eps2(s) + s.tolerance
        if adopted:
            self.adopt(x, a, event.batch)
            self.changed[:] = True
        self.attempt[x, a], self.changed[x, a] = self.changed[x, a], False
        return adopted
