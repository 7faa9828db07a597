"""Brackets on what depends on the agent's future updates, measured with the true MDP in hand.

Within a record the policy is sure to last for ``margin`` more steps, unless a *near* pair is taken. So a
bracket follows the policy for that long, and assumes the worst and the best of whatever comes after.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from verify.agents.setting import Setting
from verify.base.caching import cached_property
from verify.base.numbers import Array, Bracket, Number
from verify.mdp.core import MDP
from verify.planning import Solution, evaluate, solve
from verify.planning.values import truncated_each
from verify.runs.traced.trace import NO_PAIRS, Belief

KEPT = 10**6  # pairs, over all the brackets that are kept
MANY, GLANCE = 200, 12  # With so many states, it pays to follow the policy for so few steps at first.


class Brackets:
    """Each gives an (N,) bracket, for every state that the agent might be in. ``near`` lists pairs."""

    def __init__(self, mdp: MDP, setting: Setting, margin: int) -> None:
        self._mdp, self._setting, self._gamma, self._margin = mdp, setting, setting.gamma, margin
        self._lines: tuple[Number, Bracket | None] | None = None  # the latest, with its loss
        self._recent: dict[Any, tuple[Bracket, Array]] = {}  # each with its policy, whose id is in the key

    @cached_property
    def optimal(self) -> Solution:
        return solve(self._mdp.P, self._mdp.R, self._gamma)

    def lines(self, loss: Number) -> Bracket | None:
        """V* − loss, less and plus what rounding may do. None if no policy loses so much in any state."""
        if not (self._lines and self._lines[0] is loss):
            s, line = self._setting, self.optimal.V - loss
            blur = 4 * s.tolerance * max(1, s.rmax / (1 - s.gamma) / s.vmax)
            can_lose = np.count_nonzero(self._ends[1][0] < line + 2 * blur)
            self._lines = loss, Bracket(line - blur, line + blur) if can_lose else None
        return self._lines[1]

    def value(self, belief: Belief, near: Array) -> Bracket:
        """The agent's own value."""
        return self._kept(belief, near, "value", self._follow, self._margin, *self._ends)

    def value_beside(self, lines: Bracket, belief: Belief, near: Array) -> Bracket:
        """The same, or a wider bracket if that already says on which side of the lines each state is."""
        if self._mdp.N >= MANY and self._margin > GLANCE:
            low, high = wide = self._kept(belief, near, "wide", self._follow, GLANCE, *self._ends)
            is_final = (high < lines.low) | (low >= lines.high)
            is_final[near[belief.policy.take(near) == 1] // self._mdp.K] = True  # No more steps narrow these.
            if is_final.all():
                return wide
        return self.value(belief, near)

    def final_value(self, belief: Belief) -> Bracket:
        """The policy's value, which is the agent's own inside a settled class."""
        P, R = self._mdp.P, self._mdp.R
        return self._kept(belief, NO_PAIRS, "final", lambda policy, _: [evaluate(P, R, self._gamma, policy)])

    def value_over(self, belief: Belief, near: Array, steps: int) -> Bracket:
        """The agent's value over its next steps alone."""
        self._require_within_margin(steps)
        return self._kept(belief, near, steps, self._follow, steps, self._ends_of_a_while)

    def chance_of(self, belief: Belief, near: Array, pairs: Array, steps: int) -> Bracket:
        """The chance that, within its next steps, the agent changes or takes one of these pairs."""
        self._require_within_margin(steps)
        stop = pairs & (belief.policy > 0)
        near = near[~stop.take(near)]

        def chances(policy: Array, near: Array) -> Array:
            either = stop.copy()
            either.put(near, True)
            R = np.array([stop, either] if len(near) else [stop])
            return truncated_each(self._mdp.P, R, 1, policy, steps, None, either)

        return self._kept(belief, near, (steps, np.packbits(stop).tobytes()), chances)

    @cached_property
    def _ends(self) -> tuple[Array, Array]:
        """(2, N, K) and (2, N): Q and V of the worst policy and of the best."""
        worst = solve(self._mdp.P, -self._mdp.R, self._gamma)
        return np.array([-worst.Q, self.optimal.Q]), np.array([-worst.V, self.optimal.V])

    @cached_property
    def _ends_of_a_while(self) -> Array:
        """(2, N, K) the least and the most that a pair and some steps after it can be worth."""
        return np.array([self._mdp.R, self.optimal.Q])

    def _follow(
        self, policy: Array, near: Array, steps: int, at_near: Array, final: Array | None = None
    ) -> Array:
        R, stop = self._mdp.R[None], np.zeros(self._mdp.R.shape, dtype=bool)
        if len(near):
            stop.put(near, True)
            R = np.where(stop, at_near, R)
        return truncated_each(self._mdp.P, R, self._gamma, policy, steps, final, stop)

    def _kept(self, belief: Belief, near: Array, what: Any, ends: Callable[..., Any], *more: Any) -> Bracket:
        """``ends(policy, near, *more)`` gives the low end and the high, or one that is both."""
        key = id(policy := belief.policy), near.tobytes(), what
        if key not in self._recent:
            if len(self._recent) * policy.size > KEPT:
                self._recent.clear()
            found = ends(policy, near, *more)
            self._recent[key] = Bracket(found[0], found[-1]), policy
        return self._recent[key][0]

    def _require_within_margin(self, steps: int) -> None:
        if steps > self._margin:
            raise ValueError(
                f"this run sees {self._margin} steps ahead, not {steps}: define lookahead on an instrument"
            )
