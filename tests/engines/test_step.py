import math
import random
from collections import Counter

import numpy as np
import pytest
from scipy.stats import binomtest, chisquare

from tests.oracles.walks import key, law, order, small_walk, stretch_of
from verify import load_mdp, run
from verify.base.kernel import Kernel
from verify.engines import step
from verify.engines.base import OutOfReach
from verify.engines.step import StepEngine

RIVER = load_mdp("riverswim").P


def engine(P, m=10**6, seed=0):
    return StepEngine(P, m, np.random.default_rng(seed))


def edge_counts(P, stretch):
    return np.bincount(stretch.edges, stretch.counts, len(P.succ))


def test_short_walks_have_the_law_of_all_their_paths():
    """Counts, last batches and last edge together, on orders with every kind of limit."""
    for seed in range(12):
        P, m, asked = small_walk(seed)
        chances, walker, n = law(P, m, asked), engine(P, m, seed), 1000
        seen = Counter(key(walker.walk(asked)) for _ in range(n))
        assert seen.keys() <= chances.keys()
        for stretch, p in chances.items():
            assert abs(seen[stretch] - n * p) <= 3 + 4.5 * math.sqrt(n * p * max(0, 1 - p))


@pytest.mark.parametrize("successors", [2, 7, 40])
def test_a_long_walk_follows_the_rows_and_the_policy(successors):
    P = load_mdp(f"random:n=40,k=3,successors={successors}").P
    policy = np.array([[0.2, 0, 0.8], [0, 1, 0], [1 / 3] * 3, [0.999, 0.001, 0]] * 10)
    counts = edge_counts(P, engine(P).walk(order(P, policy, budget=3 * 10**6)))
    visits = P.total(counts).sum(axis=1)
    expected = visits[P.pair // P.K] * policy.flat[P.pair] * P.prob
    assert not counts[expected == 0].any()
    common = expected > 5
    cells = [np.append(values[common], values[~common].sum() + 1) for values in (counts, expected)]
    assert chisquare(*cells, ddof=(visits > 0).sum() - 1).pvalue > 1e-4


@pytest.mark.parametrize("p", [1e-5, 1e-12, 1e-300])
@pytest.mark.parametrize("rare", [0, 1, 2])
def test_probabilities_near_0_and_1(p, rare):
    row = {rare: p, (rare + 1) % 3: 1 - 2 * p, (rare + 2) % 3: p}
    P, n = Kernel.from_rows(1, [row] * 3), 3 * 10**6
    counts = edge_counts(P, engine(P, seed=rare).walk(order(P, 1, budget=n))).reshape(3, 3).sum(axis=0)
    assert counts.sum() == n
    assert all(binomtest(int(counts[y]), n, p).pvalue > 1e-4 for y in (rare, (rare + 2) % 3))


def path_of(P, asked, seed, steps):
    """A walk's path, from the last edges of its prefixes."""
    prefixes = (order(P, asked.policy, asked.x, budget=n) for n in range(1, steps + 1))
    return [engine(P, 1, seed).walk(prefix).last for prefix in prefixes]


@pytest.mark.parametrize("chunk", [3, step.CHUNK])
def test_the_path_depends_on_no_limit_and_the_stretch_is_the_paths(chunk, monkeypatch):
    monkeypatch.setattr(step, "CHUNK", chunk)
    for seed in range(40):
        rng = random.Random(seed)
        m = rng.choice([1, 2, 5, 10**25])
        wait = np.array(rng.choices([0, 0, 4, 11, 10**24], k=12), dtype=object).reshape(6, 2)
        filled = np.array([(m - rng.randint(1, 5)) % m for _ in range(12)], dtype=object).reshape(6, 2)
        asked = order(RIVER, [0.3, 0.7], 1, wait, [5], 40, filled)
        stretch = engine(RIVER, m, seed).walk(asked)
        path = path_of(RIVER, asked, seed, int(stretch.counts.sum()))
        assert key(stretch) == key(stretch_of(RIVER, m, asked, path))


def test_what_a_seed_draws_never_changes():
    """A stored trace holds only counts and a seed. Its single steps are replayed through these draws."""
    path = [9, 10, 11, 9, 9, 9, 7, 5, 6, 10, 13, 13, 11, 10, 13, 12, 8, 6, 10, 11, 9, 9, 7, 5]
    assert path_of(RIVER, order(RIVER, [0.25, 0.75], 2), 2010, 24) == path
    result = run("riverswim", m=100, engine="step", seed=2010, ties="random")
    assert (result.trace.start, [update.t for update in result.updates[:6]]) == (
        1,
        [226, 251, 733, 740, 1009, 1300],
    )


def test_skipping_walks_leads_to_the_same_next_walk():
    asked, walked, skipped = order(RIVER, 0.5, budget=500), engine(RIVER), engine(RIVER)
    for _ in range(3):
        walked.walk(asked)
    skipped.skip(3)
    assert key(walked.walk(asked)) == key(skipped.walk(asked))
    assert 0 < skipped.departure < walked.departure < 1e-10


def test_it_stops_at_its_limit_and_says_so(monkeypatch):
    assert "the leap engine goes further" in run("riverswim", engine="step").trace.stopped
    monkeypatch.setattr(step, "MAX_STEPS", 1000)
    with pytest.raises(OutOfReach, match="stops at 1e\\+03 steps"):
        engine(RIVER).walk(order(RIVER, [1, 0], halt=[5]))
    assert engine(RIVER).walk(order(RIVER, [1, 0], budget=1000)).counts.sum() == 1000
