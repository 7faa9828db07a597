"""The step engine: it draws every transition, in compiled code."""

import numpy as np

from verify.base.compiled import compiled
from verify.base.kernel import Kernel
from verify.base.numbers import Array
from verify.base.work import STEP, spend
from verify.engines.base import Order, OutOfReach, Stretch
from verify.engines.xoshiro import advance

MAX_STEPS = 10**10  # in one run
CHUNK = 10**8  # steps between two returns to Python, where Ctrl-C is heard
NEVER = 2**62


class StepEngine:
    """A walk's path depends only on its start, its policy and its place in the run, so it can be replayed."""

    def __init__(self, P: Kernel, m: int, rng: np.random.Generator) -> None:
        self._P, self._m, self._rng = P, m, rng
        self._keep, self._alias = alias_tables(P.offsets, P.prob)
        self._rounding = (P.widest + P.K) * 2.0**-50  # of the law of one step
        self._steps = 0

    @property
    def departure(self) -> float:
        return self._steps * self._rounding

    def skip(self, walks: int) -> None:
        self._rng.bit_generator.random_raw(4 * walks)

    def walk(self, order: Order) -> Stretch:
        P, m = self._P, min(self._m, NEVER)
        budget = min(order.budget, MAX_STEPS - self._steps)
        if (
            budget < order.budget
            and not order.halt.any()
            and _small(order.wait[order.wait > 0]).min(initial=NEVER) > budget
        ):
            raise _too_long()
        wait, room = _small(order.wait).ravel(), _small(self._m - order.filled).ravel()
        words = self._rng.bit_generator.random_raw(4)
        counts, marks = np.zeros(len(P.succ), np.int64), np.zeros((2, len(P.succ)), np.int64)
        leg = np.where(wait > 0, np.minimum(wait, room), room)
        left = leg.copy()
        x, steps, stopped = order.x, 0, False
        while not stopped and steps < budget:
            last, taken, stopped = _walk(
                P.offsets, P.succ, self._keep, self._alias, order.policy, order.halt, m, words,
                wait, room, leg, left, counts, marks, x, min(budget - steps, CHUNK),
            )  # fmt: skip
            x, steps = P.succ[last], steps + taken
            spend(taken * STEP)
        self._steps += steps
        if not stopped and steps < order.budget:
            raise _too_long()
        edges = np.flatnonzero(counts)
        just_filled = ((room == m) & (left == leg))[P.pair[edges]]
        return Stretch(edges, counts[edges], counts[edges] - marks[just_filled.astype(int), edges], last)


def _too_long() -> OutOfReach:
    return OutOfReach(f"the step engine stops at {MAX_STEPS:.0e} steps; the leap engine goes further")


def _small(counts: Array) -> Array:
    return np.minimum(counts, NEVER).astype(np.int64)


@compiled
def alias_tables(offsets: Array, prob: Array) -> tuple[Array, Array]:
    """Walker's method: pick one of a row's edges evenly, keep it with some chance, or else take its alias."""
    keep, alias = np.ones(len(prob)), np.arange(len(prob))
    for p in range(len(offsets) - 1):
        row = np.arange(offsets[p], offsets[p + 1])
        mass = prob[row] * len(row)
        light, heavy = list(row[mass < 1]), list(row[mass >= 1])
        while light and heavy:
            e, donor = light.pop(), heavy.pop()
            keep[e], alias[e] = mass[e - row[0]], donor
            mass[donor - row[0]] -= 1 - keep[e]
            (light if mass[donor - row[0]] < 1 else heavy).append(donor)
    return keep, alias


@compiled
def _walk(
    offsets: Array, succ: Array, keep: Array, alias: Array, policy: Array, halt: Array, m: int, words: Array,
    wait: Array, room: Array, leg: Array, left: Array, counts: Array, marks: Array, x: int, budget: int,
) -> tuple[int, int, bool]:  # fmt: skip
    """Return the last edge, the steps taken, and whether a wait or a halt stopped the walk.

    A pair's visits run in legs, each to the end of its wait or of its batch: ``left`` of ``leg`` remain,
    and ``wait`` and ``room`` date from the leg's start. ``marks`` has the counts at its last two batch ends.
    """
    N, K = policy.shape
    sure, first, size = np.full(N, -1), np.zeros(N, np.int64), np.zeros(N)
    for z in range(N):
        for p in range(z * K, z * K + K):
            if policy[z, p - z * K] == 1:
                sure[z], first[z], size[z] = p, offsets[p], offsets[p + 1] - offsets[p]
    s0, s1, s2, s3 = words[0], words[1], words[2], words[3]
    at, e, steps, stopped = np.uint64(x), np.uint64(0), 0, False
    while steps < budget and not stopped:
        p, start, width = sure[at], first[at], size[at]
        if p < 0:
            u, s0, s1, s2, s3 = advance(s0, s1, s2, s3)
            for a in range(K):
                if policy[at, a] > 0 and u >= 0:
                    p, u = np.int64(at) * K + a, u - policy[at, a]
            start, width = offsets[p], offsets[p + 1] - offsets[p]
        u, s0, s1, s2, s3 = advance(s0, s1, s2, s3)
        slot = np.int64(u * width)
        e = np.uint64(start + slot)
        other = np.uint64(alias[e])
        e = e if u * width - slot < keep[e] else other
        counts[e] += 1
        at = np.uint64(succ[e])
        steps += 1
        stopped = halt[at]
        left[np.uint64(p)] -= 1
        if left[np.uint64(p)] == 0:
            stopped |= wait[p] == leg[p]
            wait[p], room[p] = max(0, wait[p] - leg[p]), room[p] - leg[p]
            if room[p] == 0:
                room[p] = m
                for f in range(offsets[p], offsets[p + 1]):
                    marks[1, f], marks[0, f] = marks[0, f], counts[f]
            leg[p] = left[p] = min(wait[p], room[p]) if wait[p] else room[p]
    words[0], words[1], words[2], words[3] = s0, s1, s2, s3
    return np.int64(e), steps, stopped  # type: ignore[return-value]
