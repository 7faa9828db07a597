"""How R-max and Mormax end on an MDP in which every pair can lead to every state.

The driver's cost for each event grows with the edges, N²K here. These two samplers draw the same final
agent without that cost. Rewards are known, and ties go to the first action.
"""

from dataclasses import dataclass, replace

import numpy as np

from lemmas.mormax.agent import Mormax
from lemmas.mormax.studies.headline.replanning import Replanner
from verify import MDP, Array, Batch, Event, Setting, alias_tables, compiled, solve


@dataclass(frozen=True, eq=False)
class Ending:
    """A settled agent."""

    P: Array  # (N, K, N) its model's rows
    Q: Array  # (N, K)
    known: Array  # (N, K)


class Dense:
    """The true MDP, made ready for many runs at one γ."""

    def __init__(self, mdp: MDP, gamma: float) -> None:
        if (mdp.P.sizes < mdp.N).any():
            raise ValueError("every pair must be able to lead to every state")
        self.mdp, self.P = mdp, mdp.P.prob.reshape(mdp.N, mdp.K, mdp.N)
        self.optimal = solve(mdp.P, mdp.R, gamma).V
        keep, alias = alias_tables(mdp.P.offsets, mdp.P.prob)
        self._keep, self._alias = keep.reshape(-1, mdp.N), mdp.P.succ[alias].reshape(-1, mdp.N)

    def rmax(self, s: Setting, rng: np.random.Generator) -> Ending:
        """R-max keeps each pair's first m samples, so its rows are independent multinomials.

        It leaves a pair untried only if its model has a closed set that pays Rmax. Such a pair gets a row
        here too, which changes neither V nor the policy.
        """
        P = rng.multinomial(s.m, self.P) / s.m
        Q = solve(replace(self.mdp.P, prob=P.ravel()), self.mdp.R, s.gamma).Q
        return Ending(P, Q, np.ones(Q.shape, dtype=bool))

    def mormax(self, s: Setting, rng: np.random.Generator) -> Ending:
        """Mormax itself, walked step by step until it wants no pair that it takes."""
        agent, states = ReplanningMormax(s), np.arange(s.N)
        batches, filled = np.empty((s.N * s.K, s.m), np.uint16), np.zeros(s.N * s.K, np.int64)
        x, changed = int(rng.choice(s.N, p=self.mdp.start)), True
        while True:
            if changed:
                action = agent.policy().argmax(axis=1)
                pair = states * s.K + action
            wanted = agent.wants()[states, action]
            if not wanted.any():
                return Ending(agent.rows, agent.Q, agent.known)
            last, x, counts = _walk(rng, self._keep, self._alias, batches, filled, pair, wanted, x)
            succ = np.flatnonzero(counts)
            batch = Batch(succ, counts[succ], self.mdp.R[last, action[last]])
            changed = agent.learn(Event(last, action[last], batch, None))  # type: ignore[arg-type]


class ReplanningMormax(Mormax):
    """Mormax with an incremental planner, and its model in a dense array."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.rows = np.eye(setting.N)[:, None].repeat(setting.K, axis=1)
        self._planner = Replanner(setting)

    def adopt(self, x: int, a: int, batch: Batch) -> None:
        self.rows[x, a] = 0
        self.rows[x, a, batch.succ] = batch.prob
        self.Q = self._planner.with_row(x, a, batch)


@compiled
def _walk(
    rng: np.random.Generator, keep: Array, alias: Array, batches: Array, filled: Array,
    pair: Array, wanted: Array, x: int,
) -> tuple[int, int, Array]:  # fmt: skip
    """Walk until a wanted batch fills. Return its state, the next state, and its (N,) counts.

    A batch is drawn whole as it opens, while its row is in the cache, and is read one visit at a time.
    """
    N, m = len(pair), batches.shape[1]
    y = np.uint64(x)
    while True:
        at = y
        p = np.uint64(pair[at])
        if filled[p] == 0:
            for i in range(m):
                u = rng.random() * N
                slot = np.int64(u)
                other = alias[p, np.uint64(slot)]
                batches[p, i] = slot if u - slot < keep[p, np.uint64(slot)] else other
        y = np.uint64(batches[p, np.uint64(filled[p])])
        filled[p] += 1
        if filled[p] == m:
            filled[p] = 0
            if wanted[at]:
                counts = np.zeros(N, np.int64)
                for z in batches[p]:
                    counts[z] += 1
                return np.int64(at), np.int64(y), counts  # type: ignore[return-value]
