"""E³ of Kearns and Singh (2002), with a stationary discounted planner.

A state is known once each action has been tried m times. In an unknown state the agent wanders: the actions
take turns of ⌈m/rounds⌉ tries, in index order, which for m ≤ rounds is balanced wandering itself. In a known
state it explores if the best E[γ^T] is above ``threshold``, T being the time to reach an unknown state.
Otherwise it exploits the model in which unknown states are worth nothing.
"""

import numpy as np

from lemmas.rivals.agents._bounds import near_escapes, require_premises
from lemmas.rivals.agents._options import at_least
from lemmas.rivals.agents.rmax import samples_for
from verify import Agent, Array, Batch, Event, InputError, Model, Number, Setting, solve


def theta(s: Setting) -> Number:
    return s.epsilon / (4 * s.vmax)


class E3(Agent):
    def __init__(self, setting: Setting, threshold: Number | None = None, rounds: int = 16) -> None:
        super().__init__(setting)
        self.threshold = theta(setting) if threshold is None else at_least(0, threshold=threshold)
        if at_least(1, rounds=rounds) != int(rounds):
            raise InputError(f"rounds must be a whole number, not {rounds}")
        self.turn = -(-setting.m // int(rounds))
        self.tries: Array = np.zeros(
            self.Q.shape, np.int64 if setting.m < 2**62 else object
        )  # as of each pair's last turn
        self.batches: dict[tuple[int, int], Batch] = {}  # the full ones, in states still unknown
        self.model: Model = Model.self_loops(setting.N, setting.K, 0 * setting.vmax)
        self.plan()

    @staticmethod
    def sample_size(s: Setting) -> Number:
        return samples_for((1 - s.gamma) * theta(s), s)

    @staticmethod
    def mistake_bound(s: Setting) -> Number:
        require_premises(s)
        wandering, slower = s.m * s.N * s.K, 2 / (3 - s.gamma)
        exploring = near_escapes(wandering, (1 - slower) * theta(s), slower, s.delta / 4)
        return near_escapes(wandering + exploring, s.epsilon / (2 * s.vmax), s.gamma, s.delta / 4)

    def wants(self) -> Array:
        """In each unknown state, the action whose turn it is."""
        return ~self.known & (np.arange(self.setting.K) == self.tries.argmin(axis=1)[:, None])

    def wait(self, filled: Array) -> Array:
        return self.wants() * (np.minimum(self.tries + self.turn, self.setting.m) - filled)

    def policy(self) -> Array:
        return np.where(self.known, self.planned, self.wants())

    def learn(self, event: Event) -> bool | None:
        x, a, s = event.x, event.a, self.setting
        self.tries[x, a] = event.batch.size
        if self.tries[x, a] == s.m:
            self.batches[x, a] = event.batch
        if self.tries[x].min() < s.m:
            return None
        for a in range(s.K):
            self.model = self.model.with_row(x, a, self.batches.pop((x, a)))
        self.known[x] = True
        self.plan()
        return True

    def plan(self) -> None:
        P, s = self.model.P, self.setting
        self.Q = solve(P, self.model.R, s.gamma).Q
        explore = solve(P, ~self.known * ((1 - s.gamma) * s.vmax), s.gamma)  # worth Vmax·E[γ^T]
        exploring = explore.V - s.tolerance > self.threshold * s.vmax
        self.planned = self.greedy(np.where(exploring[:, None], explore.Q, self.Q))
