from fractions import Fraction

import numpy as np
import pytest

from verify.base.numbers import count_type, is_exact, rational, rationals


@pytest.mark.parametrize(
    ("x", "meant"),
    [
        (1 / 3, "1/3"),
        (0.95, "19/20"),
        (0.1 + 0.2, "3/10"),
        (-2 / 7, "-2/7"),
        (0.0, "0"),
        (1e-12, "1e-12"),
        (1.1 * 1e-4, "11/100000"),
        (1 - 1e-12, "0.999999999999"),
        (0.333333, "0.333333"),
        (1e9 + 0.5, "1000000000.5"),
        (np.float64(0.7), "7/10"),
        (np.int64(2**62 + 1), str(2**62 + 1)),
        (10**30 + 1, str(10**30 + 1)),
        (np.True_, "1"),
        (Fraction(1, 3**50), f"1/{3**50}"),
    ],
)
def test_rational_is_the_number_that_was_meant(x, meant):
    assert type(rational(x)) is Fraction
    assert rational(x) == Fraction(meant)


def test_rational_stays_within_fifteen_digits_at_every_scale():
    rng = np.random.default_rng(0)
    for x in rng.normal(size=500) * 10.0 ** rng.integers(-30, 30, 500):
        assert abs(rational(x) - Fraction(x)) <= 5e-15 * abs(x)


def test_rationals_keeps_the_shape():
    exact = rationals([[0.5, 2], [0.1, 0]])
    assert exact.tolist() == [[Fraction(1, 2), 2], [Fraction(1, 10), 0]]
    assert is_exact(exact) and not is_exact(np.zeros(2))
    assert rationals(np.zeros((0, 3))).shape == (0, 3)


@pytest.mark.parametrize("largest", [1, 2**62 - 1, 2**62, 2**63 - 1, 10**30])
def test_two_counts_add_without_overflow(largest):
    counts = np.array([largest], dtype=count_type(largest))
    assert (counts + counts).tolist() == [2 * largest]
