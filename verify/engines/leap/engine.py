"""The choice of method, the bound on the departure from the exact law, and the way in and out of Numba."""

import math

import numpy as np

from verify.base.caching import cached_property
from verify.base.kernel import Kernel
from verify.base.numbers import Array, is_exact
from verify.base.work import STEP, spend
from verify.engines.base import Order, OutOfReach, Stretch
from verify.engines.leap.counts import to_count
from verify.engines.leap.dice import new_dice
from verify.engines.leap.elimination.walk import walk as walk_by_elimination
from verify.engines.leap.outcome import EXHAUSTED, OVERSHOT, SHIFT
from verify.engines.leap.route import build_route
from verify.engines.leap.stacks.mixing import survey
from verify.engines.leap.stacks.walk import walk as walk_through_stacks

UNIT = 2.0**-53  # the relative error of one rounding
ROUNDING = 8 * UNIT  # of a link's weight, over one elimination and the draw that undoes it


class LeapEngine:
    """Draws the counts of each walk without taking its steps."""

    # The tuning, which sets the cost of a walk and not its law.
    _cheap_paths = 12  # a chain with at most this many paths an arc is eliminated, however well it mixes
    _max_paths = 40_000_000  # 12 bytes each
    _max_cards = 2**25  # drawn one by one in a walk through the stacks; 8 bytes each
    _patience = 4 * 10**9  # the time allowed for a walk by elimination, in plain steps
    _price = 1.0  # scales how many plain steps are preferred to a leap

    def __init__(self, P: Kernel, m: int, rng: np.random.Generator) -> None:
        self._P, self._dice = P, new_dice(rng)
        self._m = to_count(min(m, 2**102))
        self._widest = max(P.K, P.widest)
        self._zeros, self._out = np.zeros((P.N, P.K), np.int64), np.empty((5, len(P.succ)), np.int64)
        self._policy: Array | None = None
        self._start = self._end = -1  # The route reaches these states: its first, and the last walk's last.
        self._base = -1  # of the stacks, if they can leap
        self._risk = 0.0
        self._roundings = 0.0

    @property
    def departure(self) -> float:
        """A bound on the total variation between all walks so far and their exact law."""
        return min(1.0, self._risk + ROUNDING * math.sqrt(self._roundings))

    def walk(self, order: Order) -> Stretch:
        if order.policy is not self._policy or order.x not in (self._start, self._end):
            self._prepare(order.policy, order.x)
        if self._base >= 0 and order.halt.any():  # the stacks cannot leap to a halt
            self._base = -1
            self._plan(self._max_paths)
        task = (
            self._dice, self._route, order.x, *self._split(order.wait), *self._split(order.filled),
            order.halt, to_count(order.budget), self._m, self._out,
        )  # fmt: skip
        if self._paths:
            price = 1 + int(self._price * (200 + 4 * self._paths))
            outcome, plain, leaps, roundings, risk = walk_by_elimination(*task, price, self._patience)
        else:
            price = 1 + int(self._price * 20 * self._arcs)
            outcome, plain, bagged = walk_through_stacks(*task, self._base, self._rate, *self._storage, price)
            leaps, roundings, risk = 0, bagged * self._widest, 0
        self._risk += risk + plain * self._widest * UNIT
        self._roundings += roundings
        spend((plain + leaps * price) * STEP)

        taken, last, is_wide = outcome
        if last == OVERSHOT:
            raise OutOfReach("a leap passed a limit, by a chance that the departure bound allows for")
        if last == EXHAUSTED:
            raise OutOfReach(
                f"the next event is too far to step to, and the policy's chain of {self._arcs:,} "
                "transitions is too large, or mixes too slowly, to leap there"
            )
        self._end = self._P.succ.item(last)
        counts = found = self._out[:3, :taken].copy()
        if is_wide:
            counts = found.astype(object)
            counts[1:] += self._out[3:, :taken].astype(object) << SHIFT
        return Stretch(found[0], counts[1], counts[2], last)

    def _split(self, counts: Array) -> tuple[Array, Array]:
        """The low parts and the high. No walk reaches a count that is too large for them."""
        if not is_exact(counts):
            return counts, self._zeros
        counts = np.minimum(counts, 2**104)
        return (counts % 2**SHIFT).astype(np.int64), (counts >> SHIFT).astype(np.int64)

    def _prepare(self, policy: Array, x: int) -> None:
        """Eliminate if that is cheap or the chain mixes badly, and otherwise use the stacks."""
        self._policy, self._start = policy, x
        self._plan(self._cheap_paths)
        self._base = -1
        if not self._paths:
            self._base, self._rate = survey(self._route, x)
            if self._base < 0:
                self._plan(self._max_paths)

    def _plan(self, paths: int) -> None:
        """Find the route, with a plan if that takes no more than so many paths an arc."""
        P, policy = self._P, np.ascontiguousarray(self._policy, dtype=float)
        self._route, self._arcs, self._paths = build_route(
            P.offsets, P.succ, P.prob, policy, self._start, paths, self._max_paths, self._base >= 0
        )

    @cached_property
    def _storage(self) -> tuple[Array, Array]:
        """Room for the stacks' cells and bags. A walk touches only the pages that it needs."""
        size = len(self._P.succ) + 3 * self._P.N * self._P.K
        bags = min(512 * size + 2**16, 2**26) + size
        return np.empty((self._max_cards + size, 2), np.int32), np.empty(bags, complex)
