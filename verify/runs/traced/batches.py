"""Turn an engine's edge counts into what an agent may see."""

from typing import cast

import numpy as np

from verify.agents.samples import Batch, Transitions
from verify.agents.setting import Setting
from verify.base.caching import cached_property
from verify.base.compiled import lean, suited
from verify.base.kernel import Kernel
from verify.base.numbers import Array, count_type, is_exact
from verify.engines.base import Stretch
from verify.mdp.core import MDP
from verify.runs.traced.packed import Packed


class Batches:
    """Each pair's latest batch, and the stretches since the agent's last event."""

    def __init__(self, mdp: MDP, setting: Setting) -> None:
        self._P, self._m, self._R, self._learned = mdp.P, setting.m, mdp.R, setting.learn_rewards
        self._reward = mdp.reward if self._learned else mdp.R.ravel()[mdp.P.pair]
        self.filled = np.zeros(mdp.R.shape, count_type(setting.m))  # visits modulo m
        self._counts = np.zeros((2, len(mdp.reward)), self.filled.dtype)  # the latest, and the one before
        self._ended = np.zeros((mdp.R.size, 2), np.int64)
        self.since: list[Stretch | Packed] = []  # as the trace keeps them

    def add(self, stretch: Stretch, wait: Array, watched: Array) -> tuple[int, list[list[int]]]:
        """Count a stretch, and take its visits from ``wait``.

        Returns its steps, and each pair of the mask ``watched`` that filled a batch before the last step,
        with 1 if another batch has begun since and otherwise 0.
        """
        P = self._P
        steps, found = suited(_add, stretch.counts if is_exact(stretch.counts) else wait)(
            P.offsets, P.pair, self._m, stretch.edges, stretch.counts, stretch.tail, stretch.last,
            self.filled.ravel(), self._counts, wait.ravel(), watched.ravel(), self._ended,
        )  # fmt: skip
        return steps, self._ended[:found].tolist() if found else []

    def batch(self, x: int, a: int, back: int = 0) -> Batch:
        """The batch that holds the pair's last visit, or with ``back`` the one that ``add`` saw end."""
        row = self._P.span(x, a)
        counts, mean = self._counts[back, row], self._R[x, a]
        (seen,) = counts.nonzero()
        counts = counts.take(seen)
        if self._learned:
            reward = self._reward[row][seen]
            weights = counts.astype(reward.dtype)
            mean = reward[0] + weights @ (reward - reward[0]) / weights.sum()
        return Batch(self._P.succ[row].take(seen), counts, mean)

    def take_since(self) -> Transitions:
        stretches, self.since = self.since, []
        return cast(Transitions, Since(self._P, self._reward, stretches))


class Since:
    """Some stretches as ``Transitions``. Few agents read them, so each array is made once it is asked for."""

    def __init__(self, P: Kernel, reward: Array, stretches: list[Stretch | Packed]) -> None:
        self._P, self._reward, self._stretches = P, reward, stretches

    @cached_property
    def x(self) -> Array:
        return self._P.pair[self._edges] // self._P.K

    @cached_property
    def a(self) -> Array:
        return self._P.pair[self._edges] % self._P.K

    @cached_property
    def y(self) -> Array:
        return self._P.succ[self._edges]

    @cached_property
    def count(self) -> Array:
        counts = np.concatenate([stretch.counts for stretch in self._stretches])
        is_wide = len(self._stretches) > 1 and counts.sum(dtype=float) >= 2**62
        return counts.astype(object) if is_wide else counts

    @cached_property
    def reward(self) -> Array:
        return self._reward[self._edges]

    @cached_property
    def _edges(self) -> Array:
        return np.concatenate([stretch.edges for stretch in self._stretches])


@lean
def _add(
    offsets: Array, pair: Array, m: int, edges: Array, counts: Array, tail: Array, last: int,
    filled: Array, batches: Array, wait: Array, watched: Array, ended: Array,
) -> tuple[int, int]:  # fmt: skip
    """Uncompiled, it takes counts of any size. That is what each ``int`` is for."""
    steps = found = begin = visits = 0
    for i in range(len(edges)):
        p = pair[edges[i]]
        visits += int(counts[i])
        if i + 1 < len(edges) and pair[edges[i + 1]] == p:
            continue
        reached = int(filled[p]) + visits
        if filled[p] == 0 or reached > m:
            for e in range(offsets[p], offsets[p + 1]):
                batches[1, e], batches[0, e] = batches[0, e] if filled[p] else 0, 0
        for j in range(begin, i + 1):
            batches[0, edges[j]] += int(tail[j])
            if m < reached <= 2 * m:
                batches[1, edges[j]] += int(counts[j]) - int(tail[j])
        if watched[p] and reached >= m + (1 if p == pair[last] else 0):
            ended[found, 0], ended[found, 1] = p, reached > m
            found += 1
        filled[p] = reached if reached < m else reached % m
        wait[p] = int(wait[p]) - visits if visits < int(wait[p]) else 0
        steps, begin, visits = steps + visits, i + 1, 0
    return steps, found
