"""An MDP in the form that the search edits: dense, and with its companions as further layers.

Layer 0 is the MDP. Layer 1 holds the rows from which first batches are drawn, which equal layer 0's unless
the search has steered them. Any further layer is an earlier stage, or what ``case.another_mdp`` gives. A
change of shape, such as a new state, is made in all layers alike. Runs start in state 0.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache

import numpy as np

from verify.base.kernel import Kernel
from verify.base.numbers import Array
from verify.claims.questions.laws import normalised
from verify.claims.questions.question import OutOfRange
from verify.domains.mdps.scenario import DRAWN, FirstBatches, MDPScenario
from verify.mdp.core import MDP

STEERED = 1  # the layer of the first batches
MOST_ENTRIES = 600_000  # of one layer


@dataclass(frozen=True, eq=False)
class Sketch:
    P: Array  # (layers, N, K, N)
    R: Array  # (layers, N, K)

    @classmethod
    def single(cls, P: Array, R: Array) -> Sketch:
        return cls(np.array([P, P]), np.array([R, R]))

    @staticmethod
    @lru_cache(maxsize=4)
    def of(scenario: MDPScenario) -> Sketch:
        mdps = [mdp.floats() for mdp in (scenario.mdp, scenario.mdp, *scenario.mdp.earlier, *scenario.others)]
        N, K = mdps[0].R.shape
        _check_size(N, K)
        P, R = np.zeros((len(mdps), N * K, N)), np.zeros((len(mdps), N, K))
        for layer, mdp in enumerate(mdps):
            P[layer, mdp.P.pair, mdp.P.succ] = mdp.P.prob
            R[layer] = mdp.reward[mdp.P.offsets[:-1]].reshape(N, K) if mdp.name == DRAWN else mdp.R
        for x, a, row in scenario.first_batches:
            succ, weights = zip(*row, strict=True)
            P[STEERED, x * K + a] = normalised(np.bincount(succ, weights, N))
        sketch, start = Sketch(P.reshape(-1, N, K, N), R), int(mdps[0].start.argmax())
        return sketch.starting_in(start) if start else sketch

    @property
    def N(self) -> int:
        return self.P.shape[1]

    @property
    def K(self) -> int:
        return self.P.shape[2]

    @property
    def rmax(self) -> float:
        return float(self.R[0].max())

    def mdp(self, layer: int = 0) -> MDP:
        N, K, rows = self.N, self.K, self.P[layer].reshape(-1, self.N)
        pairs, succ = np.nonzero(rows)
        P = Kernel(K, np.searchsorted(pairs, np.arange(N * K + 1)), succ.copy(), rows[pairs, succ])
        start = (np.arange(N) == 0).astype(float)
        return MDP(P, self.R[layer].ravel()[pairs], start, DRAWN, _labels(N), (_labels(K),) * N)

    def first_batches(self) -> FirstBatches:
        """A steered row keeps only the successors that are possible."""
        steered = np.argwhere((self.P[STEERED] != self.P[0]).any(axis=-1)).tolist()
        rows = [(x, a, self.P[STEERED, x, a] * (self.P[0, x, a] > 0)) for x, a in steered]
        return tuple(
            (x, a, tuple((y, float(row[y])) for y in np.flatnonzero(row).tolist()))
            for x, a, row in rows
            if row.any() and np.count_nonzero(self.P[0, x, a]) > 1
        )

    def with_layer(self, layer: int, P: Array | None = None, R: Array | None = None) -> Sketch:
        """When layer 0 changes, the rows and rewards of other layers that were equal to it follow."""
        all_P, all_R = self.P.copy(), self.R.copy()
        if P is not None:
            follow = (self.P[0] == self.P).all(axis=-1, keepdims=True) & (layer == 0)
            all_P = np.where(follow, P, all_P)
            all_P[layer] = P
        if R is not None:
            all_R = np.where((self.R[0] == self.R) & (layer == 0), R, all_R)
            all_R[layer] = R
        return Sketch(all_P, all_R)

    def with_row(self, layer: int, x: int, a: int | slice, row: Array) -> Sketch:
        P = self.P[layer].copy()
        P[x, a] = row
        return self.with_layer(layer, P=P)

    def with_reward(self, layer: int, x: int, a: int | slice, reward: float) -> Sketch:
        R = self.R[layer].copy()
        R[x, a] = reward
        return self.with_layer(layer, R=R)

    def with_actions(self, actions: Sequence[int]) -> Sketch:
        """These actions, in this order. One may be left out or repeated."""
        _check_size(self.N, len(actions))
        return Sketch(self.P[:, :, actions], self.R[:, :, actions])

    def with_copies(self, states: Sequence[int]) -> Sketch:
        """A copy of each of these states is added, and shares evenly in the chance of arriving there."""
        _check_size(self.N + len(states), self.K)
        source = np.array([*range(self.N), *states])
        return Sketch(self.P[:, source][..., source] / np.bincount(source)[source], self.R[:, source])

    def with_delay(self, x: int, steps: int) -> Sketch:
        """State x is followed by a line of new states with its rewards, the last of which takes its rows."""
        _check_size(N := self.N + steps, self.K)
        line, P = [x, *range(self.N, N)], np.zeros((len(self.P), N, self.K, N))
        P[:, : self.N, :, : self.N] = self.P
        P[:, line[-1]], P[:, x] = P[:, x].copy(), 0
        P[:, line[:-1], :, line[1:]] = 1
        return Sketch(P, self.R[:, [*range(self.N), *[x] * steps]])

    def without(self, states: Sequence[int], heir: int | None = None) -> Sketch:
        """What led to these states leads to the heir, or else is shared among each row's other successors."""
        kept = [x for x in range(self.N) if x not in states]
        if not kept or heir in states:
            raise OutOfRange
        P = self.P.copy()
        if heir is not None:
            P[..., heir] += P[..., states].sum(axis=-1)
        P = P[:, kept][..., kept]
        P += np.eye(len(kept))[:, None] * ~P.any(axis=-1, keepdims=True)
        return Sketch(normalised(P), self.R[:, kept])

    def starting_in(self, x: int) -> Sketch:
        order = np.arange(self.N)
        order[[0, x]] = x, 0
        return Sketch(self.P[:, order][..., order], self.R[:, order])

    def with_rewards_times(self, factor: float) -> Sketch:
        return replace(self, R=self.R * factor)


def _check_size(N: int, K: int) -> None:
    if not 0 < N * K * N <= MOST_ENTRIES:
        raise OutOfRange


@cache
def _labels(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))
