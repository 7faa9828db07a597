"""Seeded small MDPs."""

from fractions import Fraction

import numpy as np

from verify import MDP
from verify.base.kernel import Kernel

REWARDS = [Fraction(n, 10) for n in (0, 0, 3, 5, 9, 10, 10)]


def small_mdp(rng, N, K, successors=3):
    """An exact MDP with few distinct numbers, so that ties, sinks and transient states are common."""
    rows, rewards = [], []
    for _ in range(N * K):
        weights = {y: rng.randint(1, 3) for y in rng.sample(range(N), rng.randint(1, min(N, successors)))}
        rows.append({y: Fraction(w, sum(weights.values())) for y, w in weights.items()})
        rewards.append(rng.choice(REWARDS))
    rewards[rng.randrange(N * K)] = Fraction(1)
    P, start = Kernel.from_rows(K, rows, object), np.array([Fraction(x == 0) for x in range(N)])
    states, actions = tuple(map(str, range(N))), (tuple(map(str, range(K))),) * N
    return MDP(P, np.array(rewards)[P.pair], start, "small", states, actions, Fraction(0))
