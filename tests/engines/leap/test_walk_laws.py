"""The law of one walk: against enumeration, closed forms, the step engine, and one method against the other.

A correct engine fails each comparison with a chance of about 1e-5, and the file with under 1e-3.
"""

from collections import Counter

import numpy as np
import pytest
from scipy import stats

from tests.engines.leap.cases import METHODS, Eliminating, Stacking, chain, clusters, least_p, order, sample
from verify.base.kernel import Kernel
from verify.engines.leap import LeapEngine
from verify.engines.step import StepEngine
from verify.mdp.load import load_mdp

ALARM = 1e-5
TRIANGLE = chain({0: 0.2, 1: 0.5, 2: 0.3}, {0: 0.6, 2: 0.4}, {0: 0.5, 1: 0.3, 2: 0.2})
FORK = chain({0: 0.5, 1: 0.499, 2: 0.001}, {0: 0.998, 3: 0.002}, {2: 1.0}, {3: 0.3, 4: 0.7}, {3: 1.0})
TWO_ACTIONS = Kernel.from_rows(2, [{0: 0.5, 1: 0.5}, {1: 1.0}, {0: 0.9, 1: 0.1}, {0: 0.3, 1: 0.7}])


def enumerate_walks(P, m, task):
    """The probability of each (counts, tails, last edge), leaving out paths rarer than 1e-8."""
    none = (0,) * len(P.succ)
    going, law = Counter({(task.x, none, none): 1.0}), Counter()
    while going:
        before, going = going, Counter()
        for (x, counts, tails), mass in before.items():
            for edge in range(P.offsets[x * P.K], P.offsets[(x + 1) * P.K]):
                pair, y = P.pair[edge], P.succ[edge]
                row, after, tail = range(*P.offsets[pair : pair + 2]), list(counts), list(tails)
                visits = sum(counts[e] for e in row)
                if (task.filled.flat[pair] + visits) % m == 0:
                    tail[row.start : row.stop] = [0] * len(row)
                after[edge] += 1
                tail[edge] += 1
                p = mass * task.policy.flat[pair] * P.prob[edge]
                if visits + 1 == task.wait.flat[pair] or task.halt[y] or sum(after) == task.budget:
                    law[*after, *tail, edge] += p
                elif p > 1e-8:
                    going[y, tuple(after), tuple(tail)] += p
    return law


@pytest.mark.parametrize("kind", METHODS)
@pytest.mark.parametrize(
    ("P", "task"),
    [
        (TRIANGLE, order(TRIANGLE, {0: 4}, filled={1: 1})),
        (TRIANGLE, order(TRIANGLE, {1: 3, 2: 4}, budget=9)),
        (TRIANGLE, order(TRIANGLE, halt=[2], filled={0: 1})),
        (TWO_ACTIONS, order(TWO_ACTIONS, {1: 3}, policy=[[0.3, 0.7], [0.8, 0.2]])),
    ],
)
def test_joint_law_agrees_with_enumeration(kind, P, task):
    walks = 4000
    law = enumerate_walks(P, 2, task)
    seen = Counter(map(tuple, np.column_stack(sample(kind, P, 2, task, walks)).tolist()))
    common = [outcome for outcome, p in law.items() if p * walks >= 10]
    observed, expected = [seen[o] for o in common], [law[o] * walks for o in common]
    assert len(common) > 10
    test = stats.chisquare([*observed, walks - sum(observed)], [*expected, walks - sum(expected)])
    assert test.pvalue > ALARM


@pytest.mark.parametrize(
    ("P", "task"),
    [
        (TRIANGLE, order(TRIANGLE, {0: 1500, 1: 1120, 2: 1130})),  # a close race
        (TRIANGLE, order(TRIANGLE, budget=3001)),
        (FORK, order(FORK, {1: 400, 4: 700}, halt=[2])),
        (FORK, order(FORK, budget=2000)),
        (clusters(0.002), order(clusters(0.002), {0: 900, 3: 700})),
        (TWO_ACTIONS, order(TWO_ACTIONS, {1: 3, 3: 900}, policy=[[0.998, 0.002], [0.5, 0.5]])),
    ],
)
@pytest.mark.parametrize("m", [2, 300])
def test_longer_walks_agree_with_the_step_engine(P, task, m):
    def columns(kind, seed):
        counts, tails, last = sample(kind, P, m, task, 1000, seed)
        return np.column_stack([counts, counts.sum(axis=1), tails, last])

    stepped = columns(StepEngine, 0)
    for seed, kind in enumerate(METHODS, 1):
        assert least_p(columns(kind, seed), stepped) > ALARM


@pytest.mark.parametrize("kind", METHODS)
@pytest.mark.parametrize("steps", [10**9, 10**24])
def test_counts_and_batches_have_the_normal_limit(kind, steps):
    """A chain that leaves its two states with odds 1/4 and 1/2 spends 2/3 of its time in the first."""
    P, m = chain({0: 0.75, 1: 0.25}, {0: 0.5, 1: 0.5}), steps // 1000 + 1
    counts, tails, _ = sample(kind, P, m, order(P, budget=steps), 1000)
    variance = steps * (2 / 9) * (1 + 1 / 4) / (1 - 1 / 4)
    visits = (3 * (counts[:, 0] + counts[:, 1]) - 2 * steps).astype(float) / 3 / variance**0.5
    size = tails[:, 0] + tails[:, 1]
    batch = (4 * tails[:, 1] - size).astype(float) / np.sqrt(3 * size.astype(float))
    for z in (visits, batch):
        assert stats.kstest(z, "norm").pvalue > ALARM
        assert stats.chi2(len(z)).ppf(ALARM) < z @ z < stats.chi2(len(z)).isf(ALARM)


@pytest.mark.parametrize("kind", METHODS)
def test_a_state_seen_once_in_1e12_steps_comes_at_gamma_times(kind):
    P = chain({0: 1 - 1e-12, 1: 1e-12}, {0: 1.0})
    counts, _, _ = sample(kind, P, 10**6, order(P, {1: 3}), 500)
    assert stats.kstest(counts[:, 0].astype(float) * 1e-12, stats.gamma(3).cdf).pvalue > ALARM


@pytest.mark.parametrize("bridge", [1e-6, 1e-9, 1e-12])
def test_crossings_between_clusters_are_poisson(bridge):
    """State 1 is left 2 / bridge times, so it crosses about twice; and each stay beyond is exponential."""
    P = clusters(bridge)
    counts, _, _ = sample(LeapEngine, P, 1000, order(P, {1: round(2 / bridge)}), 1000)
    crossings, law = counts[:, 3].astype(int), stats.poisson(2)
    expected = len(counts) * np.array([*law.pmf(range(5)), law.sf(4)])
    assert stats.chisquare(np.bincount(np.minimum(crossings, 5)), expected).pvalue > ALARM
    beyond = counts[:, 6:].sum(axis=1).astype(float) * bridge
    uniform = stats.gamma(crossings[crossings > 0]).cdf(beyond[crossings > 0])
    assert stats.kstest(uniform, "uniform").pvalue > ALARM


def test_a_transient_class_is_left_by_its_last_exit():
    leak = 1e-12
    P = chain({0: 0.5 - leak, 1: 0.5, 2: leak}, {0: 1 - 4 * leak, 3: 4 * leak}, {2: 1.0}, {3: 1.0})
    counts, tails, _ = sample(LeapEngine, P, 3, order(P, budget=10**20), 1000)
    assert (tails[:, [2, 4]] == counts[:, [2, 4]]).all()
    assert stats.binomtest(counts[:, 2].sum(), len(counts), 1 / 3).pvalue > ALARM
    assert stats.kstest(counts[:, :3].sum(axis=1).astype(float) * 3 * leak, "expon").pvalue > ALARM


def test_the_two_methods_agree_far_beyond_stepping():
    P, m = load_mdp("random:n=12,k=2").P, 10**15
    task = order(P, dict.fromkeys(range(24), 20 * m))
    samples = [np.column_stack(sample(kind, P, m, task, 600)) for kind in (Eliminating, Stacking)]
    assert least_p(*(columns - samples[0][0] for columns in samples)) > ALARM
