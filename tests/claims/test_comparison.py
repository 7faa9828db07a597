import math
from fractions import Fraction as F

import numpy as np
import pytest

from verify import Bracket, at_most
from verify.claims.comparison import EXPLAINED, Checking, collect


@pytest.mark.parametrize(
    ("measured", "claimed", "state"),
    [
        (1, 1, "held"),
        (10**30 + 1, 10**30, "violated"),
        (2**63 + 1, 2**63, "violated"),
        (F(1) + F(1, 10**40), 1, "violated"),
        (1 + 1e-13, 1.0, "held"),
        (1e-9 * (1 + 1e-8), 1e-9, "violated"),
        (-1.0, -2.0, "violated"),
        (math.inf, 10**30, "violated"),
        (math.inf, math.inf, "trivial"),
        (Bracket(1, 2), 2, "held"),
        (Bracket(1, 3), 2, "straddles"),
        (Bracket(3, math.inf), 2, "violated"),
        (2, Bracket(2, 5), "held"),
        (3, Bracket(2, 5), "straddles"),
        (math.inf, Bracket(2, math.inf), "straddles"),
        (6, Bracket(2, 5), "violated"),
        (np.array([]), 1, "trivial"),
    ],
)
def test_states(measured, claimed, state):
    assert at_most(measured, claimed).state == state


def test_scale_allows_for_cancellation_in_floats_alone():
    assert at_most(1e-17, 0).state == "violated"
    assert at_most(1e-17, 0, scale=1).state == "held"
    assert at_most(F(1, 10**17), 0, scale=1).state == "violated"


def test_it_names_the_worst_entry_among_those_that_count():
    measured = np.array([[1.0, 9.0], [3.0, 2.0]])
    assert at_most(measured, 4, where="t = 5").where == "t = 5, entry (0, 1)"
    result = at_most(measured, 4, among=measured < 9)
    assert (result.state, result.ratio, result.where) == ("held", 0.75, "entry (1, 0)")


def test_a_bound_that_cannot_be_reached_is_no_evidence():
    assert at_most(1, 5, ceiling=5).state == "trivial"
    assert at_most(1, 5, ceiling=6).state == "held"


@pytest.mark.parametrize("sides", [(math.nan, 1), (1, math.nan), (np.array([F(1), math.nan]), 2)])
def test_a_nan_is_an_error(sides):
    with pytest.raises(FloatingPointError):
        at_most(*sides)


def test_a_check_that_fails_again_and_again_keeps_the_entries_of_its_first_failures_alone():
    made = collect(lambda: (at_most(np.arange(3.0) + i, 1) for i in range(EXPLAINED + 5)), Checking())
    assert {each.state for each in made} == {"violated"} and made[-1].excess == EXPLAINED + 5
    assert made[0].violation.entries() == [("entry 2", 2, 1)] and made[-1].violation is None
