import math
from dataclasses import replace
from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from tests.oracles.walks import key, order, paths, small_walk, stretch_of
from verify import load_mdp, run
from verify.engines.base import Stretch
from verify.engines.scripted import ImpossibleScript, ScriptedEngine


def accepts(P, m, asked, stretch):
    try:
        return ScriptedEngine(P, m, [stretch]).walk(asked) is stretch
    except ImpossibleScript:
        return False


def candidates(P, edges, most):
    """Every stretch of up to ``most`` steps on these edges, with every tail and last edge."""
    for steps in range(1, most + 1):
        for taken in combinations_with_replacement(edges, steps):
            distinct, counts = np.unique(taken, return_counts=True)
            flow = np.bincount(P.pair[list(taken)] // P.K, minlength=P.N) - np.bincount(
                P.succ[list(taken)], minlength=P.N
            )
            if steps < 3 or abs(flow).sum() <= 2:  # to save time, the longer ones nearly balance
                for tail, last in product(product(*map(range, counts + 1)), distinct):
                    yield Stretch(distinct, counts, np.array(tail), int(last))


@pytest.mark.parametrize("seed", range(24))
def test_it_accepts_exactly_the_stretches_that_some_path_begins_with(seed):
    P, m, asked = small_walk(seed)
    asked = replace(asked, budget=4)
    beginnings = {path[: i + 1] for path, _ in paths(P, asked) for i in range(len(path))}
    possible = {key(stretch_of(P, m, asked, path)) for path in beginnings}
    edges = np.flatnonzero(asked.policy.flat[P.pair])
    tried = [*candidates(P, edges, 4), *candidates(P, range(len(P.succ)), 2)]
    assert {key(stretch) for stretch in tried if accepts(P, m, asked, stretch)} == possible


def test_a_last_batch_that_cannot_come_last_is_refused():
    """State 0 loops and then leaves for good, so with m = 1 its last batch must be the exit."""
    P = load_mdp("rare-state:q=0.5").P
    asked, edges = order(P, [1, 0], budget=3), np.array([0, 1, 4])
    assert accepts(P, 1, asked, Stretch(edges, np.array([1, 1, 1]), np.array([0, 1, 1]), 4))
    assert not accepts(P, 1, asked, Stretch(edges, np.array([1, 1, 1]), np.array([1, 0, 1]), 4))


@pytest.mark.parametrize("seed", range(6))
def test_it_reports_the_probability_of_the_path(seed):
    P, m, asked = small_walk(seed)
    for path, chance in paths(P, asked):
        engine = ScriptedEngine(P, m, [stretch_of(P, m, asked, path)])
        engine.walk(asked)
        assert math.exp(engine.log_probability) == pytest.approx(chance)
        assert engine.certain == (chance == 1)


@pytest.mark.parametrize("edges", [[], [-1], [99], [1, 0], [0, 0]])
def test_edges_that_are_not_the_mdps_in_order_are_refused(edges):
    P, ones = load_mdp("coin").P, np.ones(len(edges), int)
    with pytest.raises(ImpossibleScript, match="edges of the MDP"):
        ScriptedEngine(P, 5, [Stretch(np.array(edges, int), ones, ones, 0)]).walk(order(P, 1, budget=2))


@pytest.mark.parametrize(
    ("name", "options"),
    [("chain:n=3", {"m": 4, "engine": "step", "ties": "random"}), ("rare-state", {"epsilon": 1e-8})],
    ids=["steps", "past int64"],
)
def test_a_runs_stretches_replay_in_fractions_to_the_same_run(name, options):
    mdp = load_mdp(name)
    drawn = run(mdp, gamma=0.5, **options)
    script = [record.stretch for record in drawn.trace.records]

    def replay(script):
        return run(
            mdp.exact(), gamma=0.5, **options | {"engine": lambda P, m, _: ScriptedEngine(P, m, script)}
        )

    assert replay(script).summary() == drawn.summary() | {"engine": "custom", "departure": 0}
    with pytest.raises(ImpossibleScript, match="ends before"):
        replay(script[:-1])
    with pytest.raises(ImpossibleScript):
        replay([replace(script[0], counts=script[0].counts + 1), *script[1:]])
