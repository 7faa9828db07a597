"""Brackets on what depends on the agent's future updates, measured with the true MDP in hand.

Within a record the policy is sure to last for ``margin`` more steps, unless a *near* pair is taken. So a
bracket follows the policy for that long, and assumes the worst and the best of whatever comes after.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from verify.agents.setting import Setting
from verify.base.numbers import Array, Bracket
from verify.mdp.core import MDP
from verify.planning import Solution, evaluate, solve
from verify.planning.values import truncated_each
from verify.runs.traced.trace import Belief

KEPT = 10**6  # states, over all the brackets that are kept


class Brackets:
    """Each gives an (N,) bracket, for every state that the agent might be in. ``near`` lists pairs."""

    def __init__(self, mdp: MDP, setting: Setting, margin: int) -> None:
        self._mdp, self._gamma, self._margin = mdp, setting.gamma, margin
        self._recent: dict[Any, Bracket] = {}

    @cached_property
    def optimal(self) -> Solution:
        return solve(self._mdp.P, self._mdp.R, self._gamma)

    def value(self, belief: Belief, near: Array) -> Bracket:
        """The agent's own value."""
        return self._kept(
            belief, near, "value", lambda: self._follow(belief, near, self._margin, *self._ends)
        )

    def final_value(self, belief: Belief) -> Bracket:
        """The policy's value, which is the agent's own inside a settled class."""
        P, R, nowhere = self._mdp.P, self._mdp.R, np.zeros(0, int)
        return self._kept(belief, nowhere, "final", lambda: [evaluate(P, R, self._gamma, belief.policy)])

    def value_over(self, belief: Belief, near: Array, steps: int) -> Bracket:
        """The agent's value over its next steps alone."""
        self._require_within_margin(steps)

        def values() -> Array:
            at_near = np.array([self._mdp.R, self.optimal.Q] if len(near) else [self._mdp.R])
            return self._follow(belief, near, steps, at_near, None)

        return self._kept(belief, near, steps, values)

    def chance_of(self, belief: Belief, near: Array, pairs: Array, steps: int) -> Bracket:
        """The chance that, within its next steps, the agent changes or takes one of these pairs."""
        self._require_within_margin(steps)
        stop = pairs & (belief.policy > 0)
        near = near[~stop.take(near)]

        def chances() -> Array:
            either = stop.copy()
            either.put(near, True)
            R = np.array([stop, either] if len(near) else [stop])
            return truncated_each(self._mdp.P, R, 1, belief.policy, steps, None, either)

        return self._kept(belief, near, (steps, np.packbits(stop).tobytes()), chances)

    @cached_property
    def _ends(self) -> tuple[Array, Array]:
        """(2, N, K) and (2, N): Q and V of the worst policy and of the best."""
        worst = solve(self._mdp.P, -self._mdp.R, self._gamma)
        return np.array([-worst.Q, self.optimal.Q]), np.array([-worst.V, self.optimal.V])

    def _follow(self, belief: Belief, near: Array, steps: int, at_near: Array, final: Array | None) -> Array:
        stop = np.zeros(self._mdp.R.shape, dtype=bool)
        stop.put(near, True)
        R = np.where(stop, at_near, self._mdp.R)
        return truncated_each(self._mdp.P, R, self._gamma, belief.policy, steps, final, stop)

    def _kept(self, belief: Belief, near: Array, what: Any, ends: Callable[[], Any]) -> Bracket:
        """``ends`` gives the low end and the high, or one that is both."""
        key = id(belief.policy), near.tobytes(), what
        if key not in self._recent:
            if len(self._recent) * self._mdp.N > KEPT:
                self._recent.clear()
            found = ends()
            self._recent[key] = Bracket(found[0], found[-1])
        return self._recent[key]

    def _require_within_margin(self, steps: int) -> None:
        if steps > self._margin:
            raise ValueError(
                f"this run sees {self._margin} steps ahead, not {steps}: define lookahead on an instrument"
            )
