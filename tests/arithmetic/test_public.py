from decimal import Decimal, localcontext
from fractions import Fraction as F

import numpy as np
import pytest

from verify import exp, log, power, sqrt
from verify.arithmetic.numbers import middle


def decimal(x):
    return Decimal(middle(x).numerator) / middle(x).denominator


@pytest.mark.parametrize("x", [F(1, 3), F(22, 7), F(1, 10**30), F(400)])
def test_exp_and_power_agree_with_decimals_to_90_digits(x):
    with localcontext(prec=120):
        assert abs(decimal(exp(x)) / decimal(x).exp() - 1) < Decimal("1e-90")
        assert abs(decimal(power(x, F(2, 7))) / decimal(x) ** decimal(F(2, 7)) - 1) < Decimal("1e-90")


def test_floats_give_floats_and_arrays_give_arrays():
    assert (exp(0.0), power(4.0, F(1, 2))) == (1.0, 2.0) and isinstance(exp(0.0), float)
    assert sqrt(np.array([F(1, 4), F(9)])).tolist() == [F(1, 2), 3]
    assert log(np.array([1.0, 2.0])) == pytest.approx(np.log([1, 2]))


def test_a_small_whole_power_is_exact_and_an_undefined_one_is_refused():
    assert (power(F(-2, 3), 3), power(0, 0), power(F(0), F(1, 2))) == (F(-8, 27), 1, 0)
    for x, y in (F(-1), F(1, 2)), (0, -1):
        with pytest.raises(ValueError, match="undefined"):
            power(x, y)


def test_a_long_sum_of_roots_is_right():
    total = sum(1 / sqrt(k) for k in range(1, 300))
    with localcontext(prec=120):
        assert abs(decimal(total) - sum(1 / Decimal(k).sqrt() for k in range(1, 300))) < Decimal("1e-88")
