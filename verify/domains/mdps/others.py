"""The second MDP that ``case.another_mdp`` gives."""

from dataclasses import replace
from random import Random

import numpy as np

from verify.base.numbers import Number
from verify.claims.questions.laws import change_law, normalised
from verify.mdp.core import MDP

MOST_CHANGES = 12


def altered(mdp: MDP, rng: Random) -> MDP:
    """The MDP with some rows and rewards changed. It stays sparse, so it may be large."""
    mdp = mdp.floats()
    P, R = mdp.P, mdp.R.copy()
    for _ in range(rng.choice([1, 2, min(R.size, MOST_CHANGES)])):
        x, a = rng.randrange(mdp.N), rng.randrange(mdp.K)
        row = dict.fromkeys(rng.sample(range(mdp.N), min(mdp.N, 3)), 0.0) | P.row(x, a)
        succ = np.array(sorted(row))
        prob = normalised(change_law(np.array([row[y] for y in succ]), rng))
        P = P.with_row(x, a, succ[prob > 0], prob[prob > 0])
        if rng.random() < 0.3:
            R[x, a] = mdp.R.max() * rng.choice([0, 1, rng.random()])
    return replace(mdp, P=P, reward=R.ravel()[P.pair], name="another")


def fitted(other: MDP, first: MDP, rmax: Number) -> MDP:
    """In the first MDP's arithmetic, and with no reward above Rmax."""
    if other.R.shape != first.R.shape:
        raise ValueError("the second MDP is not of the size of the first")
    other = first.arithmetic.of(other)
    return replace(other, reward=np.minimum(other.reward, rmax))
