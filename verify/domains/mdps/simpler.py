"""MDPs that are easier to check by hand than a given one. The largest steps come first."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from verify.base.numbers import Array
from verify.claims.questions.laws import simpler_laws, uniform_on
from verify.claims.questions.question import OutOfRange
from verify.claims.questions.scales import rounder
from verify.domains.mdps.sketch import STEERED, Sketch

FEW_STATES = 3  # an MDP with no more than these is easy to check by hand
FEW_PAIRS = 40  # in a larger MDP, single rows and rewards are left as they are


def smaller(sketch: Sketch) -> Iterator[Sketch]:
    N, K = sketch.N, sketch.K
    halves = [list(range(N // 2, N)), list(range(1, N, 2)), list(range(N - N // 4, N))] if N > 5 else []
    for states in [*halves, *([x] for x in reversed(range(N)))]:
        successor = int(sketch.P[0, states[-1]].sum(axis=0).argmax())
        for heir in dict.fromkeys([None, successor, *range(N if N <= 5 else 0)]):
            with suppress(OutOfRange):
                yield sketch.without(states, heir)
    if K > 3:
        yield from map(sketch.with_actions, (list(range(K // 2)), list(range(K // 2, K))))
    if K > 1:
        yield from (sketch.with_actions([b for b in range(K) if b != a]) for a in reversed(range(K)))


def smaller_and_changed(sketch: Sketch) -> Iterator[Sketch]:
    """A last resort. What is lost with a state, such as a tie, may come back if one reward changes too."""
    for small in smaller(sketch) if FEW_STATES < sketch.N <= 2 * FEW_STATES else ():
        for x, a in np.ndindex(small.N, small.K) if small.N < sketch.N else ():
            rewards = {0, sketch.rmax / 2, sketch.rmax} - {small.R[0, x, a]}
            yield from (small.with_reward(0, x, a, reward) for reward in sorted(rewards))


def rounded(sketch: Sketch) -> Iterator[Sketch]:
    if sketch.rmax != 1:
        yield sketch.with_rewards_times(1 / sketch.rmax)
    differs = (sketch.P[0] != sketch.P).any(axis=-1)
    for layer in range(STEERED, len(sketch.P)):
        if differs[layer].any():
            yield sketch.with_layer(layer, P=sketch.P[0])
        if (sketch.R[layer] != sketch.R[0]).any():
            yield sketch.with_layer(layer, R=sketch.R[0])
    for layer in (0, *range(STEERED + 1, len(sketch.P))):
        R = sketch.R[layer]
        for reward in np.unique(R[sketch.R[0] != R] if layer else R)[:FEW_PAIRS].tolist():
            for simple in _rounder_rewards(reward, sketch.rmax):
                yield sketch.with_layer(layer, R=np.where(reward == R, simple, R))
    if sketch.N * sketch.K <= FEW_PAIRS:
        for layer, x, a in np.ndindex(differs.shape):
            yield from _simpler_pair(sketch, layer, x, a, bool(differs[layer, x, a]))


def _simpler_pair(sketch: Sketch, layer: int, x: int, a: int, differs: bool) -> Iterator[Sketch]:
    row: Array = sketch.P[layer, x, a]
    if differs:
        yield sketch.with_row(layer, x, a, sketch.P[0, x, a])
    if layer == 0 and sketch.R[0, x, a]:
        yield sketch.with_reward(0, x, a, 0)
    if layer == 0 and 0 < row[x] < 1:
        yield sketch.with_row(0, x, a, uniform_on(sketch.N, [x]))
    if layer == 0 or differs:
        yield from (sketch.with_row(layer, x, a, simple) for simple in simpler_laws(row))


def _rounder_rewards(reward: float, top: float) -> Iterator[float]:
    if 0 < reward < top:
        yield from (0, top)
        near = rounder(reward) if reward <= top / 2 else (top - gap for gap in rounder(top - reward))
        yield from (simple for simple in near if 0 < simple < top)
