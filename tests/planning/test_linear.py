"""MDPs too large to eliminate, which the planner iterates or factors."""

import numpy as np
import pytest

from tests.planning.cases import dense, policy_values
from verify.base.kernel import Kernel
from verify.mdp.load import load_mdp
from verify.planning import floats, linear, solve


@pytest.mark.parametrize("gamma", [0.5, 0.95, 0.9999])
@pytest.mark.parametrize(
    "spec",
    ["random:n=150,k=3", "random:n=150,successors=1", "riverswim:n=150", "chain:n=150", "lower-bound:n=120"],
)
def test_the_greedy_policy_is_optimal_by_a_dense_solve(spec, gamma):
    mdp = load_mdp(spec)
    assert mdp.N > floats.SMALL
    found, table = solve(mdp.P, mdp.R, gamma), dense(mdp.P)
    V = policy_values(table, mdp.R, gamma, np.eye(mdp.K)[found.Q.argmax(axis=1)])
    assert np.abs(found.V - V).max() <= found.error <= 1e-8 * V.max()
    assert (mdp.R + gamma * table @ V).max(axis=1) == pytest.approx(V, abs=1e-13 * V.max())


@pytest.mark.parametrize("gamma", [0.999, 1 - 1e-7])
def test_long_cycles_and_corridors_match_their_closed_forms(gamma):
    ring, lock, x = load_mdp("ring:n=3000,at=17"), load_mdp("lock:n=3000"), np.arange(3000)
    lap = -np.expm1(3000 * np.log(gamma))
    assert gamma ** ((17 - x) % 3000) / lap == pytest.approx(solve(ring.P, ring.R, gamma).V, rel=1e-9)
    assert gamma ** (2999 - x) / (1 - gamma) == pytest.approx(solve(lock.P, lock.R, gamma).V, rel=1e-9)


def test_a_slow_walk_is_factored(monkeypatch):
    """A cosine is an eigenvector of the fair walk on a cycle, so its value is a multiple of itself."""
    factor, calls = linear._factor, []
    monkeypatch.setattr(linear, "_factor", lambda *system: calls.append(1) or factor(*system))
    N, gamma = 2000, 1 - 1e-7
    P = Kernel.from_rows(1, [{(x - 1) % N: 0.5, (x + 1) % N: 0.5} for x in range(N)])
    wave = np.cos(2 * np.pi * np.arange(N) / N)
    found = solve(P, wave[:, None], gamma)
    assert calls
    assert wave / (1 - gamma * wave[1]) == pytest.approx(found.V, abs=1e-9 * found.V.max())
