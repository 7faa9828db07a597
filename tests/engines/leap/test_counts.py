import random

import numpy as np

from verify.engines.leap.counts import add, less, remainder, to_count, to_counts, to_integers


def whole(count):
    return int(count.real) + int(count.imag)


def test_arithmetic_agrees_with_python_integers():
    draw = random.Random(0)
    for _ in range(3000):
        a = draw.getrandbits(draw.randint(1, 103))
        b = draw.choice([draw.getrandbits(draw.randint(1, 103)), a + draw.randint(0, 2)]) or 1
        x, y = to_count(a), to_count(b)
        assert add(x, y) == to_count(a + b)
        assert add(x, -y) == to_count(a - b)
        assert (less(x, y), less(y, x)) == (a < b, b < a)
        assert whole(remainder(x, y)) == a % b


def test_integers_survive_the_round_trip():
    for largest in 2**51, 2**53 + 1, 2**60 + 1, 2**62 - 1, 10**30 - 1, 2**103 + 1:
        integers = [0, largest, 1]
        assert to_integers(to_counts(np.array(integers)), float(sum(integers))).tolist() == integers
    assert whole(to_counts(np.array([2**63 - 1]))[0]) == 2**63 - 1
