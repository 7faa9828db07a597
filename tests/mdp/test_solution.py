import math
from fractions import Fraction

import pytest

from verify.base.errors import InputError
from verify.mdp.build import from_edges
from verify.mdp.load import load_mdp
from verify.mdp.solution import solve_mdp


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_the_answer_is_in_the_users_units_and_labels(unit):
    edges = [("home", "rest", "home", 1, -2), ("home", "go", "away", 1, -3), ("away", "stay", "away", 1, 1)]
    mdp = from_edges([(*edge, r * unit) for *edge, r in edges], name="", start={"home": 0.25, "away": 0.75})
    for best in (solve_mdp(mdp, 0.5), solve_mdp(mdp.exact(), Fraction(1, 2))):
        assert best.v == pytest.approx({"home": -2 * unit, "away": 2 * unit}, rel=0, abs=best.error)
        assert best.policy == {"home": "go", "away": "stay"}
        assert best.start_value == pytest.approx(unit, rel=0, abs=best.error)
        assert 0 < best.error < 1e-12 * unit


def test_a_shift_erases_no_reward():
    mdp = from_edges([(0, a, 0, 1, reward) for a, reward in enumerate([1, 2, -1e20])])
    for best in solve_mdp(mdp, 0.9), solve_mdp(mdp.exact(), 0.9):
        assert (best.v, best.policy) == ({"0": pytest.approx(20, abs=1e-12)}, {"0": "1"})
        assert best.error < 1e-11


@pytest.mark.parametrize("successors", [(0, 0, 0), (0, 1, 2)])
def test_rewards_that_cancel_leave_the_rest(successors):
    edges = [(0, 0, y, p, r) for y, p, r in zip(successors, [0.5, 0.25, 0.25], [2, 1e20, -1e20], strict=True)]
    assert solve_mdp(from_edges(edges, episodes="absorb"), 0).start_value == 1


def test_an_unlikely_penalty_on_a_repeated_edge_leaves_the_usual_reward():
    mdp = from_edges([(0, 0, 0, 1, 1), (0, 0, 0, 1e-30, -1e20)])
    assert solve_mdp(mdp, 0).start_value == pytest.approx(1 - 1e-10, abs=1e-15)


@pytest.mark.parametrize("nines", [6, 9, 12, 14])
def test_a_discount_near_one(nines):
    """One cycle pays 1 and −1 in turn, and so is worth 1/(1 + γ). The other pays 1 for ever."""
    gamma = 1 - Fraction(1, 10**nines)
    edges = [(0, "rest", 0, 1, 0), (0, "go", 1, 1, 1), (1, "go", 0, 1, -1), (2, "stay", 2, 1, 1)]
    best = solve_mdp(from_edges(edges), float(gamma))
    expected = {"0": 1 / (1 + gamma), "1": -1 / (1 + gamma), "2": 1 / (1 - gamma)}
    assert (best.v, best.policy["0"]) == (pytest.approx(expected, rel=1e-11), "go")


def test_what_cannot_be_refined_is_refused_by_name(monkeypatch):
    monkeypatch.setattr("verify.mdp.solution.MOST_REFINED", 1)
    with pytest.raises(InputError, match=r"γ = 0.9 with rewards from -1e\+20 to 1"):
        solve_mdp(from_edges([(0, 0, 0, 1, 1), (1, 0, 1, 1, -1e20)]), 0.9)


def test_a_tie_within_rounding_goes_to_the_first_action():
    assert solve_mdp(from_edges([(0, "a", 0, 1, 0.3), (0, "b", 0, 1, 0.1 + 0.2)], name=""), 0).policy == {
        "0": "a"
    }


def test_no_rewards_no_value():
    assert solve_mdp(from_edges([(0, 0, 1, 1, 0), (1, 0, 0, 1, 0)], name=""), 0.95).v == {"0": 0, "1": 0}


@pytest.mark.parametrize("gamma", [1, 1.5, -0.1, math.nan, math.inf])
def test_a_bad_discount_is_named(gamma):
    with pytest.raises(InputError, match=f"γ .* not {gamma}"):
        solve_mdp(load_mdp("coin"), gamma)
