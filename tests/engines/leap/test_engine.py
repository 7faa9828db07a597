"""The engine's contract, on chains of every awkward kind, and its limits."""

from collections import Counter

import numpy as np
import pytest

from tests.engines.leap.cases import Eliminating, Stacking, chain, clusters, order
from verify.base.kernel import Kernel
from verify.engines.base import STEP_LIMIT, Order, OutOfReach
from verify.engines.leap import LeapEngine
from verify.mdp.load import load_mdp


def awkward_kernel(rng):
    N, K, kind = int(rng.integers(1, 25)), int(rng.integers(1, 4)), rng.integers(4)
    rows = []
    for x in np.arange(N).repeat(K):
        succ = rng.choice(N, rng.integers(1, min(N, 3) + 1), replace=False)
        weight = rng.random(len(succ)) + 0.01
        if kind == 0:  # two wells, with no rare edge between them
            succ = np.unique(np.clip([x - 1, x + 1], 0, N - 1))
            weight = np.where((succ - x) * (x - N / 2) > 0, 1, 0.02)
        elif kind == 1:  # rare states and sticky ones
            weight *= 10.0 ** -rng.choice([0, 0, 0, 3, 6, 12], len(succ))
        elif kind == 2:  # the odd states and the even ones, barely joined
            succ = np.unique([*succ, x % 2])
            weight = np.where(succ % 2 == x % 2, 1, 10.0 ** -rng.choice([6, 9, 12]))
        rows.append(dict(zip(succ.tolist(), weight / weight.sum(), strict=True)))
    return Kernel.from_rows(K, rows)


def awkward_order(rng, P, m):
    pairs = range(P.N * P.K)
    waits = [[m], [m, m // 3 + 1, m // 2 + 1], [m, m, m, 1, 2, 100]][rng.integers(3)]
    share = rng.choice([0, 0.2, 1])
    mixed = rng.random((P.N, 1)) < 0.2
    return order(
        P,
        {pair: waits[rng.integers(len(waits))] for pair in pairs if rng.random() < share},
        halt=[x for x in range(1, P.N) if rng.random() < 0.02],
        budget=STEP_LIMIT if rng.random() < 0.6 else 10 ** int(rng.integers(25)) + 1,
        filled={pair: int(rng.random() * m) % m for pair in pairs},
        policy=np.where(mixed, rng.dirichlet(np.ones(P.K), P.N), np.eye(P.K)[rng.integers(P.K, size=P.N)]),
    )


def assert_obeyed(P, m, task, stretch):
    """Flow is conserved exactly, the last step meets a limit and no earlier one does, and tails add up."""
    steps, final = sum(stretch.counts.tolist()), int(P.pair[stretch.last])
    assert (np.diff(stretch.edges) > 0).all()
    assert stretch.last in stretch.edges
    assert stretch.counts.dtype in [np.int64] * (steps < 2**62) + [object] * (steps > 2**60)
    flow, visits, tails = Counter({task.x: 1}), Counter(), Counter()
    for edge, count, tail in zip(stretch.edges, stretch.counts.tolist(), stretch.tail.tolist(), strict=True):
        pair = int(P.pair[edge])
        assert count > 0 and task.policy.flat[pair] > 0
        assert int(edge == stretch.last) <= tail <= count
        assert not task.halt[P.succ[edge]] or (edge, count) == (stretch.last, 1)
        flow[P.succ[edge]] += count
        flow[pair // P.K] -= count
        visits[pair] += count
        tails[pair] += tail
    assert {x: net for x, net in flow.items() if net} == {P.succ[stretch.last]: 1}
    for pair, count in visits.items():
        assert not task.wait.flat[pair] or count < task.wait.flat[pair] + (pair == final)
        assert tails[pair] == min(count, (task.filled.flat[pair] + count - 1) % m + 1)
    assert steps <= task.budget
    assert steps == task.budget or visits[final] == task.wait.flat[final] or task.halt[P.succ[stretch.last]]


@pytest.mark.parametrize("kind", [LeapEngine, Stacking])
def test_every_walk_obeys_its_order(kind):
    rng = np.random.default_rng(0)
    for _ in range(600):
        P, m = awkward_kernel(rng), 10 ** int(rng.choice([0, 2, 4, 9, 17, 24]))
        task = awkward_order(rng, P, m)
        assert_obeyed(P, m, task, kind(P, m, rng).walk(task))


@pytest.mark.parametrize(
    "spec", ["random:n=5000,k=1", "random:n=300,k=2", "random:n=200,k=1,successors=200", "riverswim:n=5000"]
)
def test_large_chains(spec):
    P, m = load_mdp(spec).P, 10**12
    task = order(P, dict.fromkeys(range(0, P.N * P.K, 7), 3 * m + 5))
    assert_obeyed(P, m, task, LeapEngine(P, m, np.random.default_rng(0)).walk(task))


def test_a_large_chain_drains_into_an_absorbing_state():
    P = load_mdp("random:n=5000,k=1").P
    P = P.with_row(P.succ[-1], 0, P.succ[-1:], np.ones(1))
    task = order(P, dict.fromkeys(range(P.N), 10**12))
    assert_obeyed(P, 10**9, task, LeapEngine(P, 10**9, np.random.default_rng(0)).walk(task))


def test_a_large_chain_halts():
    P = load_mdp("random:n=300,k=1").P
    task = order(P, halt=[P.succ[P.offsets[P.succ[0]]]])
    assert_obeyed(P, 5, task, LeapEngine(P, 5, np.random.default_rng(0)).walk(task))


def test_a_sure_cycle_is_counted_exactly_and_costs_no_departure():
    P, m = chain({1: 1.0}, {2: 1.0}, {0: 1.0}), 10**24 + 7
    engine = LeapEngine(P, m, np.random.default_rng(0))
    stretch, third = engine.walk(order(P)), STEP_LIMIT // 3
    assert stretch.counts.tolist() == [third + 1, third, third]
    assert stretch.tail.tolist() == [(third + 1) % m, third % m, third % m]
    assert stretch.last == 0
    assert engine.departure < 1e-10


def test_one_policy_serves_a_start_that_its_first_walk_could_not_reach():
    P = chain({0: 1.0}, {1: 1.0})
    engine, task = LeapEngine(P, 5, np.random.default_rng(0)), order(P, budget=9)
    engine.walk(task)
    assert engine.walk(Order(1, task.policy, task.wait, task.halt, 9, task.filled)).edges.tolist() == [1]


def test_departure_is_small_until_rounding_could_show():
    def departure(P, budget):
        engine = LeapEngine(P, 10, np.random.default_rng(0))
        engine.walk(order(P, budget=budget))
        return engine.departure

    assert 0 < departure(clusters(1e-12), 10**17) < 1e-5
    assert departure(chain({0: 1 - 1e-6, 1: 1e-6}, {0: 1.0}), 10**23) < 1e-5
    assert departure(clusters(0.25), 10**30) > 0.1  # a last digit of P then shifts counts by a tenth of σ


def test_it_gives_up_with_a_reason():
    class Cramped(LeapEngine):
        _max_paths, _max_cards = 0, 1000

    class Impatient(Eliminating):
        _patience = 0

    P = clusters(1e-9)
    for kind in (Cramped, Impatient):
        with pytest.raises(OutOfReach, match="too far to step to"):
            kind(P, 10, np.random.default_rng(0)).walk(order(P, {3: 5}))
    task = order(P, budget=500)
    assert_obeyed(P, 10, task, Cramped(P, 10, np.random.default_rng(0)).walk(task))
