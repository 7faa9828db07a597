"""Chains, orders and engines that the leap engine's tests share."""

import numpy as np
from scipy import stats

from verify.base.kernel import Kernel
from verify.engines.base import STEP_LIMIT, Order
from verify.engines.leap import LeapEngine


class Eliminating(LeapEngine):
    """Leaps by elimination, even where plain steps would be quicker."""

    _cheap_paths = 10**6
    _price = 0.0


class Stacking(LeapEngine):
    """Leaps through the stacks wherever the chain mixes well, however small it is."""

    _cheap_paths = 0
    _price = 0.0


METHODS = [Eliminating, Stacking]


def chain(*rows):
    return Kernel.from_rows(1, rows)


def clusters(bridge):
    """Two clusters of two states, with one rare edge each way."""
    return chain(
        {0: 0.25, 1: 0.75}, {0: 1 - bridge, 2: bridge}, {2: 0.5, 3: 0.5}, {0: bridge, 2: 0.5, 3: 0.5 - bridge}
    )


def order(P, wait=(), *, halt=(), budget=STEP_LIMIT, filled=(), policy=None):
    """From state 0. Waits and fills are ``{pair: count}``, and the policy is uniform unless given."""

    def by_pair(counts):
        return np.array([dict(counts).get(pair, 0) for pair in range(P.N * P.K)], object).reshape(P.N, P.K)

    policy = np.full((P.N, P.K), 1 / P.K) if policy is None else np.array(policy, float)
    return Order(0, policy, by_pair(wait), np.isin(np.arange(P.N), halt), budget, by_pair(filled))


def sample(kind, P, m, task, walks, seed=0):
    """(walks, edges) counts and tails as Python integers, and (walks,) last edges."""
    engine = kind(P, m, np.random.default_rng(seed))
    counts, tails = np.zeros((2, walks, len(P.succ)), object)
    last = np.zeros(walks, int)
    for i in range(walks):
        stretch = engine.walk(task)
        counts[i, stretch.edges], tails[i, stretch.edges], last[i] = (
            stretch.counts,
            stretch.tail,
            stretch.last,
        )
    return counts, tails, last


def least_p(ours, theirs):
    """The p-value, by Bonferroni's rule, of rank tests on the location and the spread of every column."""
    both = np.concatenate([ours, theirs])
    varied = (both != both[0]).any(axis=0)
    if not varied.any():
        return 1.0
    ranks = stats.rankdata(both[:, varied].astype(float), axis=0)
    scores = np.hstack([ranks, abs(ranks - ranks.mean(axis=0))])
    scores = scores[:, np.ptp(scores, axis=0) > 0]
    p = stats.mannwhitneyu(scores[: len(ours)], scores[len(ours) :], method="asymptotic").pvalue
    return p.min(initial=1.0) * max(1, len(p))
