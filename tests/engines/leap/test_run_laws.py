"""Whole runs of Mormax cannot tell the leap engine from the step engine, and can tell a faulty leap.

A correct engine fails on each MDP with a chance of at most 1e-5. Set ``LEAP_RUNS`` for larger samples.
"""

import os
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import verify
from tests.engines.leap.cases import Stacking, least_p
from verify.engines.leap import LeapEngine

RUNS, ALARM, M = int(os.environ.get("LEAP_RUNS", 40)), 1e-5, 2000


def mdp(*states):
    """Each state is a list of actions, and each action is ``(reward, {successor: probability})``."""
    edges = [
        (x, a, y, p, reward)
        for x, actions in enumerate(states)
        for a, (reward, row) in enumerate(actions)
        for y, p in row.items()
    ]
    return verify.from_edges(edges, name="case", episodes="absorb")


def clusters(bridge):
    return mdp(
        [(0, {0: 0.3, 1: 0.7}), (0.5, {1: 1})],
        [(0.2, {0: 0.6 - bridge, 1: 0.4, 2: bridge})] * 2,
        [(1, {2: 0.5, 3: 0.5})] * 2,
        [(0, {0: bridge, 2: 1 - bridge})] * 2,
    )


CASES = {
    "coin": ("coin", {}),
    "river": ("riverswim:n=3", {}),
    "river, random ties": ("riverswim:n=3", {"ties": "random"}),
    "river, fixed length": ("riverswim:n=3", {"steps": 30_001}),
    "chain": ("chain:n=3", {}),
    "lock": ("lock:n=3", {"ties": "random"}),
    "bandits": ("lower-bound:n=1,k=2", {}),
    "sure cycle": ("tight-cycle", {"ties": "random"}),
    "ring": ("ring:n=5,at=2", {}),
    "rare state": ("rare-state:q=0.05", {}),
    "state seen once in 1e12": ("rare-state:q=1e-12", {"steps": 20_000, "ties": "random"}),
    "random, sparse": ("random:n=4,k=2,successors=2", {}),
    "random, dense": ("random:n=3,k=2,seed=1", {}),
    "random, one action": ("random:n=6,k=1,seed=2", {}),
    "period 2": (mdp([(0, {1: 0.3, 2: 0.7})], [(1, {0: 0.5, 3: 0.5})], [(0, {0: 1})], [(0.5, {1: 1})]), {}),
    "transient start": (mdp([(0, {0: 0.9995, 1: 0.0005})], [(1, {1: 0.4, 2: 0.6})], [(0, {1: 1})]), {}),
    "absorbing": (
        mdp([(1, {0: 0.5, 1: 0.5}), (0.5, {1: 1})], [(0, {0: 0.9998, 2: 0.0002})] * 2, [(0, {2: 1})] * 2),
        {},
    ),
    "two recurrent classes": (
        mdp(
            [(0, {0: 0.999, 1: 0.0004, 3: 0.0006})],
            [(1, {1: 0.2, 2: 0.8})],
            [(0, {1: 1})],
            [(0.5, {3: 0.6, 4: 0.4})],
            [(0, {3: 0.5, 4: 0.5})],
        ),
        {},
    ),
    "sticky state": (
        mdp([(0, {0: 0.5, 1: 0.499, 2: 0.001})], [(1, {0: 1})], [(0, {0: 0.001, 2: 0.999})]),
        {},
    ),
    "clusters at 1e-3": (clusters(1e-3), {}),
    "clusters at 1e-6": (clusters(1e-6), {"steps": 10**6}),
    "clusters at 1e-9": (clusters(1e-9), {"steps": 20_000}),
    "clusters at 1e-12": (clusters(1e-12), {"steps": 20_000}),
}


def statistics(run):
    """The last update's time, the updates, the mistakes, each pair's visits, and the batches' contents."""
    P = run.mdp.P
    visits = np.zeros(P.N * P.K)
    for record in run.trace.records:
        np.add.at(visits, P.pair[record.stretch.edges], record.stretch.counts)
    z = []  # how far each batch's count of its pair's first successor is from the mean
    for seen in [*run.updates, *run.watched]:
        (y, p), *others = P.row(seen.x, seen.a).items()
        if others and seen.batch is not None:
            count, size = seen.batch.counts[seen.batch.succ == y].sum(), seen.batch.size
            z.append((count - size * p) / np.sqrt(size * p * (1 - p)))
    accepted = sum(update.accepted for update in run.updates)
    batches = [np.mean(z), np.mean(np.square(z))] if z else [0, 0]
    mistakes = [min(bound, 1e30) for bound in run.mistakes]
    return [run.updates[-1].t, accepted, len(run.updates) - accepted, *mistakes, *batches, *visits]


@cache
def runs(name, engine):
    case, options = CASES[name]
    case = verify.load_mdp(case) if isinstance(case, str) else case
    seeds = range(RUNS) if engine == "step" else range(RUNS, 2 * RUNS)
    options = {"gamma": 0.6, "m": M, "engine": engine, **options}
    return np.array([statistics(verify.run(case, seed=seed, **options)) for seed in seeds])


@pytest.mark.parametrize("name", CASES)
def test_the_engines_agree(name):
    assert least_p(runs(name, "leap"), runs(name, "step")) > ALARM


@pytest.mark.parametrize("name", ["river, random ties", "random, dense", "period 2"])
def test_the_stacks_agree_too(name):
    assert least_p(runs(name, Stacking), runs(name, "step")) > ALARM


def biased(P, m, rng):
    """Leaps with each row's first edge 10% too heavy."""
    prob = P.prob.copy()
    prob[P.offsets[:-1]] *= 1.1
    return LeapEngine(replace(P, prob=prob / P.total(prob).ravel()[P.pair]), m, rng)


class Timid(LeapEngine):
    """Keeps the most typical of several leaps, so its counts are centred but vary too little."""

    def walk(self, order):
        stretches = [LeapEngine.walk(self, order) for _ in range(6)]
        counts = np.array([np.bincount(s.edges, s.counts, len(self._P.succ)) for s in stretches])
        return stretches[np.square(counts - counts.mean(axis=0)).sum(axis=1).argmin()]


@pytest.mark.parametrize("faulty", [biased, Timid])
@pytest.mark.parametrize("name", ["river", "chain"])
def test_a_faulty_leap_is_caught(name, faulty):
    assert least_p(runs(name, faulty), runs(name, "step")) < ALARM
