"""The choice of method, the bound on the departure from the exact law, and the way in and out of Numba."""

import math
from functools import cached_property

import numpy as np

from verify.base.kernel import Kernel
from verify.base.numbers import Array
from verify.base.work import STEP, spend
from verify.engines.base import Order, OutOfReach, Stretch
from verify.engines.leap.chain import Chain, build_chain
from verify.engines.leap.counts import to_count, to_counts, to_integers
from verify.engines.leap.dice import new_dice
from verify.engines.leap.elimination.plan import Plan, build_plan
from verify.engines.leap.elimination.walk import walk as walk_by_elimination
from verify.engines.leap.outcome import EXHAUSTED, OVERSHOT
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

    _chain: Chain

    def __init__(self, P: Kernel, m: int, rng: np.random.Generator) -> None:
        self._P, self._dice = P, new_dice(rng)
        self._m = to_count(min(m, 2**102))
        self._widest = max(P.K, int(P.sizes.max()))
        self._policy: Array | None = None
        self._plan: Plan | None = None
        self._base = -1  # of the stacks, if they can leap
        self._risk = 0.0
        self._roundings = 0.0

    @property
    def departure(self) -> float:
        """A bound on the total variation between all walks so far and their exact law."""
        return min(1.0, self._risk + ROUNDING * math.sqrt(self._roundings))

    def walk(self, order: Order) -> Stretch:
        if order.policy is not self._policy or self._chain.node[order.x] < 0:
            self._prepare(order.policy, order.x)
        chain = self._chain
        wait, filled = to_counts(order.wait.take(chain.pair)), to_counts(order.filled.take(chain.pair))
        halts = order.halt.take(chain.state)
        task = self._dice, chain, chain.node[order.x], wait, halts, to_count(order.budget), filled, self._m

        if self._base >= 0 and halts.any():  # the stacks cannot leap to a halt
            self._base, self._plan = -1, self._planned(self._max_paths)
        if self._plan is not None:
            price = 1 + int(self._price * (200 + 4 * len(self._plan.bypass)))
            outcome, plain, surprises, risk = walk_by_elimination(*task, self._plan, price, self._patience)
            self._risk += risk
            self._roundings += surprises * (len(chain.pair) + 1)
        else:
            price = 1 + int(self._price * 10 * len(chain.head))
            outcome, plain, bagged = walk_through_stacks(*task, self._base, self._rate, *self._storage, price)
            self._roundings += bagged * self._widest
        self._risk += plain * self._widest * UNIT
        spend(plain * STEP)

        edges, counts, tails, last, steps = outcome
        if last == OVERSHOT:
            raise OutOfReach("a leap passed a limit, by a chance that the departure bound allows for")
        if last == EXHAUSTED:
            raise OutOfReach(
                f"the next event is too far to step to, and the policy's chain of {len(chain.head):,} "
                "transitions is too large, or mixes too slowly, to leap there"
            )
        return Stretch(edges, to_integers(counts, steps), to_integers(tails, steps), last)

    def _prepare(self, policy: Array, x: int) -> None:
        """Eliminate if that is cheap or the chain mixes badly, and otherwise use the stacks."""
        P = self._P
        chain = build_chain(P.offsets, P.succ, P.prob, np.ascontiguousarray(policy, dtype=float), x)
        self._policy, self._chain, self._plan = policy, chain, None
        if self._base < 0 or len(chain.head) < 300:  # else the last chain's fill-in speaks for this one's
            self._plan = self._planned(self._cheap_paths * (len(chain.head) + 500))
        self._base = -1
        if self._plan is None:
            self._base, self._rate = survey(chain, chain.node[x])
            if self._base < 0:
                self._plan = self._planned(self._max_paths)

    def _planned(self, paths: int) -> Plan | None:
        plan = build_plan(self._chain, min(paths, self._max_paths))
        return plan if len(plan.order) else None

    @cached_property
    def _storage(self) -> tuple[Array, Array]:
        """Room for the stacks' cells and bags. A walk touches only the pages that it needs."""
        size = len(self._P.succ) + 3 * self._P.N * self._P.K
        bags = min(512 * size + 2**16, 2**26) + size
        return np.empty((self._max_cards + size, 2), np.int32), np.empty(bags, complex)
