"""What MBIE, MBIE-EB and OIM share: they count each pair's first m samples, and replan after every one."""

from abc import abstractmethod

import numpy as np
from numba import njit

from lemmas.rivals.agents.rmax import RMax
from verify import Agent, Array, Event, InputError, Number, Setting, compiled, log


def hoeffding(s: Setting) -> float:
    """Over √n, this bounds the error of a mean of n samples in [0, 1], at each pair and each n ≤ m."""
    return (log(4.0 * s.N * s.K * s.m / s.delta) / 2) ** 0.5


class Replanning(Agent):
    """Q(x, a) = reward + discount·max P·V, over the rows P within an L1 radius of the pair's frequencies."""

    every_step = True

    def __init__(self, setting: Setting) -> None:
        if setting.exact:
            raise InputError("an agent that replans at every step runs in floats only")
        super().__init__(setting)
        self.n = np.zeros(self.Q.shape, np.int64)
        self._paid = np.zeros(self.Q.shape)
        self._terms = np.stack([self.Q, 0 * self.Q, 0 * self.Q], axis=2)  # an untried pair keeps its Q
        self._offsets = np.zeros(self.Q.size + 1, np.int64)
        self._seen = np.zeros((0, 2), np.int64)  # each pair's successors, with their counts
        self._accuracy = max(1e-4 * setting.epsilon * (1 - setting.gamma), setting.tolerance)

    @staticmethod
    def sample_size(s: Setting) -> Number:
        return RMax.sample_size(s)

    @abstractmethod
    def terms(self, n: int, mean_reward: float) -> tuple[float, float, float]:
        """The reward, the discount and the radius of a pair that has been tried n times."""

    def start_at(self, value: float) -> None:
        self.Q[:] = self._terms[:, :, 0] = value

    def start_above(self, bonus: float) -> None:
        """Value an untried pair at the most that a tried one can be worth, if rewards get this bonus."""
        s = self.setting
        self.start_at(max(s.vmax, (s.rmax + bonus) / (1 - s.gamma)))

    def policy(self) -> Array:
        """An untried action wins a tie, which may never end once the other's m samples are in."""
        return self.greedy(self.Q + 2 * self.setting.tolerance * (self.n == 0))

    def wants(self) -> Array:
        return ~self.known

    def wait(self, filled: Array) -> Array:
        return self.wants().astype(np.int64)

    def learn(self, event: Event) -> bool:
        x, a, steps = event.x, event.a, event.since
        i = np.argmax((steps.x == x) & (steps.a == a)) if len(steps.x) > 1 else 0
        self._seen = _count(self._offsets, self._seen, x * self.setting.K + a, steps.y[i])
        self.n[x, a] = n = int(self.n[x, a]) + 1
        self._paid[x, a] += steps.reward[i]
        self._terms[x, a] = self.terms(n, float(self._paid[x, a]) / n)
        self.known[x, a] = n == self.setting.m
        _iterate(self.Q, self._terms, self._offsets, self._seen, self.n, self._accuracy)
        return True


@compiled
def _count(offsets: Array, seen: Array, pair: int, y: int) -> Array:
    end = offsets[pair + 1]
    for e in range(offsets[pair], end):
        if seen[e, 0] == y:
            seen[e, 1] += 1
            return seen
    offsets[pair + 1 :] += 1
    return np.concatenate((seen[:end], np.array([[y, 1]]), seen[end:]))


@compiled
def _iterate(Q: Array, terms: Array, offsets: Array, seen: Array, n: Array, accuracy: float) -> None:
    """Value iteration in place, until a sweep moves no value by more than ``accuracy`` or its rounding."""
    N, K = Q.shape
    V = np.array([Q[x].max() for x in range(N)])
    moved, top = np.inf, 0.0
    while moved > max(accuracy, 1e-14 * top):
        moved, top = 0.0, V.max()
        for x in range(N):
            best = -np.inf
            for a in range(K):
                if n[x, a]:
                    first, end = offsets[x * K + a], offsets[x * K + a + 1]
                    total = _best_total(seen, first, end, V, top, n[x, a] * terms[x, a, 2] / 2)
                    Q[x, a] = terms[x, a, 0] + terms[x, a, 1] * total / n[x, a]
                best = max(best, Q[x, a])
            moved, V[x] = max(moved, abs(best - V[x])), best


@njit(inline="always")
def _best_total(seen: Array, first: int, end: int, V: Array, top: float, spare: float) -> float:
    """The sum of V over a row's samples, once the ``spare`` worst of them are moved to the best state."""
    if spare:
        for e in range(first + 1, end):  # an insertion sort, as the order seldom changes
            while e > first and V[seen[e, 0]] < V[seen[e - 1, 0]]:
                for column in range(2):
                    seen[e, column], seen[e - 1, column] = seen[e - 1, column], seen[e, column]
                e -= 1
    total = 0.0
    for e in range(first, end):
        taken = min(spare, seen[e, 1])
        spare -= taken
        total += taken * top + (seen[e, 1] - taken) * V[seen[e, 0]]
    return total
