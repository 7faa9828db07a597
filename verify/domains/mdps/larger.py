"""MDPs that are like a given one, but much larger or more extreme."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from verify.claims.magnitudes import Growth
from verify.claims.questions.laws import with_entry
from verify.claims.questions.question import OutOfRange
from verify.claims.questions.scales import SMALLEST
from verify.domains.mdps.sketch import Sketch

TENS = 32  # the states, or actions, to which a case is grown to try the extreme


def growths(sketch: Sketch) -> dict[Growth, Callable[[int], Sketch]]:
    """The ways to multiply N or K by a whole factor."""
    N, K = sketch.N, sketch.K
    ways: dict[Growth, Callable[[int], Sketch]] = {
        Growth("N", "splitting every state"): lambda times: sketch.with_copies([*range(N)] * (times - 1)),
        Growth("K", "repeating every action"): lambda times: sketch.with_actions([*range(K)] * times),
    }
    for x in range(min(N, 4)):
        ways[Growth("N", f"splitting state {x}")] = partial(
            lambda x, times: sketch.with_copies([x] * N * (times - 1)), x
        )
        ways[Growth("N", f"a line after state {x}")] = partial(
            lambda x, times: sketch.with_delay(x, N * (times - 1)), x
        )
    for a in range(min(K, 3) if K > 1 else 0):
        ways[Growth("K", f"repeating action {a}")] = partial(
            lambda a, times: sketch.with_actions([*range(K), *[a] * K * (times - 1)]), a
        )
    return ways


def extremes(sketch: Sketch) -> Iterator[Sketch]:
    """With a tiny probability, tens of actions, and tens of states in a line and in rows as wide."""
    yield sketch.with_row(0, 0, 0, with_entry(sketch.P[0, 0, 0], int(sketch.P[0, 0, 0].argmin()), SMALLEST))
    with suppress(OutOfRange):
        yield sketch.with_actions([a % sketch.K for a in range(max(TENS, sketch.K))])
    if sketch.N < TENS:
        with suppress(OutOfRange):
            yield sketch.with_delay(0, TENS - sketch.N)
            wide = sketch.with_copies([x % sketch.N for x in range(TENS - sketch.N)])
            yield wide
            yield wide.with_row(0, 0, 0, np.full(TENS, 1 / TENS))
