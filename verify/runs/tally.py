"""Turn an engine's edge counts into what an agent may see."""

import numpy as np

from verify.agents.samples import Batch, Transitions
from verify.agents.setting import Setting
from verify.base.arithmetic import Array, count_type, is_exact
from verify.engines.base import Stretch
from verify.mdp.core import MDP


class Tally:
    """Each pair's latest batch, and the stretches since the agent's last event."""

    def __init__(self, mdp: MDP, setting: Setting) -> None:
        self._P, self._m = mdp.P, setting.m
        self._reward = mdp.reward if setting.learn_rewards else mdp.R.ravel()[mdp.P.pair]
        self.filled = np.zeros(mdp.R.shape, count_type(setting.m))  # visits modulo m
        self._open = np.zeros(len(mdp.reward), self.filled.dtype)
        self._number = np.zeros(mdp.R.size, np.int64)  # grows whenever a pair starts another batch
        self._stamp = np.zeros(len(mdp.reward), np.int64)  # an edge's count is out of date unless they agree
        self._since: list[Stretch] = []

    def add(self, stretch: Stretch) -> tuple[Array, Array]:
        """Count a stretch. Return the pairs that it visited, and how often."""
        edges, owner = stretch.edges, self._P.pair[stretch.edges]
        first = np.flatnonzero(np.concatenate([[True], owner[1:] != owner[:-1]]))
        pairs, visits = owner[first], np.add.reduceat(stretch.counts, first)
        filled = self.filled.ravel()
        before = filled[pairs]
        self._number[pairs] += (before == 0) | (before + visits > self._m)
        filled[pairs] = (before + visits) % self._m
        self._open[edges] = self._open[edges] * (self._stamp[edges] == self._number[owner]) + stretch.tail
        self._stamp[edges] = self._number[owner]
        self._since.append(stretch)
        return pairs, visits

    def batch(self, x: int, a: int) -> Batch:
        """The batch that holds the pair's last visit."""
        span = self._P.span(x, a)
        edges = span.start + np.flatnonzero(self._stamp[span] == self._number[x * self._P.K + a])
        edges = edges[self._open[edges] > 0]
        counts, reward = self._open[edges], self._reward[edges]
        weights = counts.astype(object if is_exact(reward) else float)
        return Batch(self._P.succ[edges], counts, reward[0] + weights @ (reward - reward[0]) / weights.sum())

    def take_since(self) -> Transitions:
        edges = np.concatenate([stretch.edges for stretch in self._since])
        counts = np.concatenate([stretch.counts for stretch in self._since])
        if len(self._since) > 1 and counts.sum(dtype=float) >= 2**62:
            counts = counts.astype(object)
        self._since.clear()
        x, a = np.divmod(self._P.pair[edges], self._P.K)
        return Transitions(x, a, self._P.succ[edges], counts, self._reward[edges])
