import math
from fractions import Fraction

import pytest

from tests.mdp.edges import edges_of
from verify.base.errors import InputError
from verify.mdp.build import from_edges
from verify.mdp.solution import solve_mdp


def build(*edges, **options):
    return from_edges(edges, name="test", **options)


def one_row(*probabilities):
    """State 0 leads to the states 0, 1, …, which lead back."""
    back = [(y, "go", 0, 1, 0) for y in range(1, len(probabilities))]
    return build(*[(0, "go", y, p, 1) for y, p in enumerate(probabilities)], *back)


def test_rows_that_nearly_sum_to_one_are_accepted():
    assert one_row(0.5, 0.5000000000000002).notes == ()
    mdp = one_row(0.333333, 0.333333, 0.333333)
    assert mdp.exact().P.row(0, 0) == dict.fromkeys(range(3), Fraction(1, 3))
    assert "rescaled" in mdp.notes[0]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ((0.5, 0.575), "sum to 1.075"),
        ((0.33, 0.33, 0.33), "sum to 0.99"),
        ((0, 0), "sum to 0,"),
        ((-0.25, 1.25), "-0.25 is not a probability .*sum is 1"),
        ((0.25, math.nan), "NaN .*sum to 0.25"),
        ((math.inf,), "inf is not a probability"),
        ((None,), "must be numbers"),
    ],
)
def test_a_bad_row_is_refused_by_name(row, message):
    with pytest.raises(InputError, match=f"state '0', action 'go': .*{message}"):
        one_row(*row)


@pytest.mark.parametrize("reward", [math.nan, math.inf, -math.inf, 1e200, 10**400, "1"])
def test_a_bad_reward_is_refused(reward):
    with pytest.raises(InputError, match="reward"):
        build((0, 0, 0, 1, reward))


def test_repeated_edges_add_up_and_impossible_ones_go():
    mdp = build((0, 0, 0, 0.25, 8), (0, 0, 1, 0, -5), (0, 0, 0, 0.75, 4), (1, 0, 0, 1, 0))
    assert edges_of(mdp) == {("0", "0", "0"): (1, 5), ("1", "0", "0"): (1, 0)}
    assert mdp.shift == 0


def test_numbers_are_ordered_by_value_and_names_as_they_come():
    assert build((10, 0, 9, 1, 0), (9, 0, 10, 1, 0)).states == ("9", "10")
    named = build(("b", 0, "a", 1, 0), ("a", 0, "b", 1, 0))
    assert (named.states, named.start.tolist()) == (("b", "a"), [1, 0])
    mixed = build((2, 0, "goal", 1, 0), (1, 0, 2, 1, 0))
    assert mixed.states[mixed.start.argmax()] == "1"


def test_a_missing_action_never_becomes_a_free_one():
    mdp = build(("a", "x", "b", 1, -1), ("a", "y", "b", 1, -2), ("b", "z", "b", 1, -3))
    assert mdp.actions == (("x", "y"), ("z", "z"))
    assert mdp.reward.min() == 0 and mdp.shift == 3
    assert solve_mdp(mdp, 0.5).v == pytest.approx({"a": -4, "b": -6})
    assert len(mdp.notes) == 2


@pytest.mark.parametrize("end", ["goal", None])
def test_an_ending_is_worth_nothing_even_after_a_shift(end):
    mdp = build(("a", 0, "b", 1, -1), ("b", 0, end, 1, -1), episodes="absorb")
    assert solve_mdp(mdp, 0.5).v == {"a": -1.5, "b": -1, end or "(end)": 0}
    assert mdp.R[:, 0].tolist() == [0, 0, 1]


@pytest.mark.parametrize("end", ["goal", None])
def test_a_restart_draws_a_fresh_start_and_keeps_the_reward(end):
    mdp = build(("a", 0, "b", 1, 0), ("b", 0, end, 0.5, 6), ("b", 0, "b", 0.5, 0), start={"a": 0.5, "b": 0.5})
    assert edges_of(mdp)["b", "0", "a"] == (0.25, 6)
    assert edges_of(mdp)["b", "0", "b"] == (0.75, 2)
    assert "changes the MDP" in mdp.notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"start": "c"}, "'c' is not one of the states"),
        ({"start": {"a": 0.5}}, "sum to 1, not 0.5"),
        ({"start": {"a": 2, "b": -1}}, "at least 0"),
        ({"start": "b"}, "terminal"),
        ({"episodes": "loop"}, "'loop'"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        build(("a", 0, "b", 1, 0), **options)


def test_padding_past_the_limits_is_refused():
    wide = [(0, a, 0, 1, 0) for a in range(5000)]
    with pytest.raises(InputError, match="too many state-action pairs"):
        build(*wide, *[(x, 0, 0, 1, 0) for x in range(1, 5000)])
