from fractions import Fraction

import numpy as np
import pytest

from tests.mdp.edges import edges_of
from verify.mdp.families import FAMILIES
from verify.mdp.io.encoding import from_json, to_json
from verify.mdp.load import load_mdp
from verify.mdp.solution import solve_mdp
from verify.planning import solve, truncated


def exact_values(spec, gamma=Fraction(1, 2)):
    mdp = load_mdp(spec).exact()
    return solve(mdp.P, mdp.R, gamma).V.tolist()


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_is_a_valid_mdp_that_needed_no_conversion(family):
    mdp = load_mdp(family)
    assert (mdp.name, mdp.shift, mdp.notes) == (family, 0, ())
    assert edges_of(from_json(to_json(mdp.exact())).floats()) == edges_of(mdp)


def test_riverswim():
    mdp = load_mdp("riverswim")
    expected = [6137.93, 7214.76, 8839.45, 10931.80, 13547.10, 16795.56]
    assert list(solve_mdp(mdp, 0.95).v.values()) == pytest.approx(expected, abs=0.005)
    assert mdp.start.tolist() == [0, 0.5, 0.5, 0, 0, 0]
    assert edges_of(mdp)["0", "left", "0"] == (1, 5)


def test_sixarms():
    mdp = load_mdp("sixarms")
    best = solve_mdp(mdp, 0.95)
    assert best.start_value == best.v["0"] == pytest.approx(19159.66, abs=0.005)
    assert mdp.R[1].tolist() == [50, 50, 50, 50, 0, 50]
    assert mdp.R[2:].tolist() == np.diag([50, 133, 300, 800, 1660, 6000])[1:].tolist()
    assert [mdp.P.row(0, a)[a + 1] for a in range(6)] == [1, 0.15, 0.1, 0.05, 0.03, 0.01]


def test_always_forward_on_the_chain():
    mdp = load_mdp("chain")
    assert truncated(mdp.P, mdp.R, 1, np.eye(2)[[0] * 5], 1000)[0] == pytest.approx(3663.69, abs=0.005)


def test_a_lock_has_one_way_in():
    mdp = load_mdp("lock:n=5,k=3,seed=4")
    assert exact_values(mdp.name) == [Fraction(2, 2**steps) for steps in (4, 3, 2, 1, 0)]
    assert (mdp.P.succ.reshape(5, 3) > 0).sum(axis=1).tolist() == [1] * 5


def test_the_lower_bound_family_has_at_most_one_good_coin_a_state():
    mdp = load_mdp("lower-bound:n=20,k=3,gap=0.1").exact()
    assert mdp.states[-2:] == ("+", "-")
    fair, sure, good = Fraction(5, 10), Fraction(6, 10), Fraction(7, 10)
    assert set(map(tuple, mdp.R[:20])) == {(sure, fair, fair), (sure, good, fair), (sure, fair, good)}
    assert all(mdp.P.row(x, 0) == {20: 1} and mdp.P.row(x, 1)[20] == mdp.R[x, 1] for x in range(20))
    assert mdp.P.row(20, 0) == mdp.P.row(21, 2) == dict.fromkeys(range(20), Fraction(1, 20))
    assert not mdp.R[20:].any()


@pytest.mark.parametrize("c", ["1", "1.1", "4"])
def test_the_rare_state_is_exact_down_to_the_rarest(c):
    for digits in range(1, 13):
        q, spec = Fraction(c) / 10**digits, f"rare-state:q={float(c) * 10.0**-digits!r}"
        assert load_mdp(spec).exact().P.row(0, 1) == {0: 1 - q, 1: q}
        assert exact_values(spec)[0] == 2 * q / (2 + q)
        assert solve_mdp(load_mdp(spec), 0.5).v["0"] == pytest.approx(2 * q / (2 + q), rel=1e-12, abs=0)


def test_the_small_cycles():
    assert (
        exact_values("tight-cycle") == exact_values("tight-cycle:swap=1") == [Fraction(4, 3), Fraction(2, 3)]
    )
    assert load_mdp("tight-cycle:swap=1").R[0].tolist() == [1, 0.9]
    assert exact_values("coin") == [Fraction(8, 5), Fraction(4, 5)]
    assert exact_values("return-coin") == [Fraction(6, 5), Fraction(2, 5)]
    assert exact_values("ring:n=3,at=1") == [Fraction(4, 7), Fraction(8, 7), Fraction(2, 7)]


def test_a_random_mdp_depends_on_its_seed_alone():
    first, again, other = (load_mdp(f"random:n=9,k=3,successors=4,seed={seed}") for seed in (1, 1, 2))
    assert (first.N, first.K, set(first.P.sizes)) == (9, 3, {4})
    assert edges_of(first) == edges_of(again) != edges_of(other)


def test_changing_a_loaded_family_does_not_change_the_next():
    spoiled = load_mdp("chain")
    spoiled.reward[:] = spoiled.P.prob[:] = spoiled.start[:] = 0
    fresh = load_mdp("chain")
    assert (fresh.R.max(), fresh.start.sum()) == (pytest.approx(8.4), 1)
