import random

import numpy as np

from tests.oracles.mdps import small_mdp
from verify import load_mdp
from verify.runs.traced.classes import PolicyGraph, reachable
from verify.runs.traced.limits import set_limits


def closure(P, taken):
    """(N, N) whether one state leads to another."""
    leads, used = np.eye(P.N, dtype=int), taken.flat[P.pair]
    leads[P.pair[used] // P.K, P.succ[used]] = 1
    return np.linalg.matrix_power(leads, P.N) > 0


def test_classes_agree_with_the_transitive_closure():
    for seed in range(300):
        rng = random.Random(seed)
        P = small_mdp(rng, rng.randint(1, 9), 2, successors=rng.randint(1, 2)).P
        taken = np.array(rng.choices([[True, False], [False, True], [True, True]], [4, 4, 1], k=P.N))
        waited = np.array(rng.choices([True, False], [1, 5], k=2 * P.N)).reshape(-1, 2)
        leads, graph = closure(P, taken), PolicyGraph(P, taken)
        labels, halt, none = graph.labels, np.empty(P.N, bool), np.zeros((P.N, 2), np.int64)
        scratch = none.copy(), halt, np.empty(2 * P.N, np.int64), np.empty((2, P.N + 1), np.int64)
        set_limits(labels, graph.soonest_returns, taken, waited + none, none, none > 0, 1, 0, 2, *scratch)
        quiet = [leads[leads[x], x].all() and not (waited & taken)[leads[x]].any() for x in range(P.N)]
        assert halt.tolist() == quiet
        for x in range(P.N):
            is_closed = leads[leads[x], x].all()
            assert (labels == labels[x]).tolist() == leads[x].tolist() if is_closed else labels[x] == -1
        assert reachable(P, 0).tolist() == closure(P, np.ones_like(taken))[0].tolist()


def test_the_soonest_returns_agree_with_the_powers_of_the_graph():
    for seed in range(100):
        rng = random.Random(seed)
        P = small_mdp(rng, rng.randint(1, 9), 2, successors=rng.randint(1, 2)).P
        taken = np.array(rng.choices([[True, False], [False, True], [True, True]], [4, 4, 1], k=P.N))
        step, used = np.zeros((P.N, P.N), int), taken.flat[P.pair]
        step[P.pair[used] // P.K, P.succ[used]] = 1
        back = np.array([np.linalg.matrix_power(step, n).diagonal() > 0 for n in range(1, P.N + 1)])
        returns = back.any(axis=0)
        assert (PolicyGraph(P, taken).soonest_returns[returns] == back.argmax(axis=0)[returns] + 1).all()


def test_a_long_way_back_is_not_followed_to_its_end():
    P = load_mdp("ring:n=500").P
    assert set(PolicyGraph(P, np.ones((500, 1), bool)).soonest_returns) < set(range(10, 30))
