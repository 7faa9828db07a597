import random
from dataclasses import replace

import numpy as np

from tests.engines.leap.cases import chain, order
from verify.engines.leap import LeapEngine
from verify.engines.leap.counts import add, less, remainder, to_count, to_integers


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
    """A state that stays put is visited exactly as often as its wait says."""
    P = chain({0: 1.0})
    for n in 2**51, 2**53 + 1, 2**60 + 1, 2**62 - 1, 2**63 - 1, 10**30 - 1:
        assert to_integers(np.array([to_count(n)]), float(n)).tolist() == [n]
        for dtype in [object, np.int64][: 1 + (n < 2**63)]:
            task = replace(order(P), wait=np.array([[n]], dtype))
            stretch = LeapEngine(P, 10**9, np.random.default_rng(0)).walk(task)
            assert (stretch.counts.tolist(), stretch.tail.tolist()) == ([n], [(n - 1) % 10**9 + 1])
