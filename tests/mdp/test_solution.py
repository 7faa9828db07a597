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


def test_the_error_counts_digits_lost_to_the_shift():
    best = solve_mdp(from_edges([(0, 0, 0, 1, 1e-9), (0, 1, 0, 1, -1e9)], name=""), 0.5)
    assert abs(best.v["0"] - 2e-9) <= best.error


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
