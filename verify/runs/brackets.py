"""Brackets on what depends on the agent's future updates, measured with the true MDP in hand.

Within a record the policy is sure to last for ``margin`` more steps, unless a *near* pair is taken. So a
bracket follows the policy for that long, and assumes the worst and the best of whatever comes after.
"""

from functools import cached_property
from typing import Any

import numpy as np

from verify.agents.setting import Setting
from verify.base.arithmetic import Array, Bracket
from verify.mdp.core import MDP
from verify.planning import Solution, evaluate, solve, truncated
from verify.runs.trace import Belief


class Brackets:
    """Each gives an (N,) bracket, for every state that the agent might be in. ``near`` is an (N, K) mask."""

    def __init__(self, mdp: MDP, setting: Setting, margin: int) -> None:
        self._mdp, self._gamma, self._margin = mdp, setting.gamma, margin
        self._values: dict[Any, Bracket] = {}
        self._chances: dict[Any, Bracket] = {}

    @cached_property
    def optimal(self) -> Solution:
        return solve(self._mdp.P, self._mdp.R, self._gamma)

    def value(self, belief: Belief, near: Array) -> Bracket:
        """The agent's own value."""
        key = id(belief.policy), np.packbits(near).tobytes()
        if key not in self._values:
            low, high = self._worst_Q, self.optimal.Q
            self._values[key] = Bracket(
                self._follow(belief, near, self._margin, low, low.min(axis=1)),
                self._follow(belief, near, self._margin, high, high.max(axis=1)),
            )
        return self._values[key]

    def final_value(self, belief: Belief) -> Bracket:
        """The policy's value, which is the agent's own inside a settled class."""
        V = evaluate(self._mdp.P, self._mdp.R, self._gamma, belief.policy)
        return Bracket(V, V)

    def value_over(self, belief: Belief, near: Array, steps: int) -> Bracket:
        """The agent's value over its next steps alone."""
        self._require_within_margin(steps)
        low = self._follow(belief, near, steps, self._mdp.R, None)
        return Bracket(low, self._follow(belief, near, steps, self.optimal.Q, None) if near.any() else low)

    def chance_of(self, belief: Belief, near: Array, pairs: Array, steps: int) -> Bracket:
        """The chance that, within its next steps, the agent changes or takes one of these pairs."""
        self._require_within_margin(steps)
        pairs = pairs & (belief.policy > 0)
        key = id(belief.policy), np.packbits([near, pairs]).tobytes(), steps
        if key not in self._chances:
            low = high = truncated(self._mdp.P, pairs, 1, belief.policy, steps, stop=pairs | near)
            if (near & ~pairs).any():
                high = truncated(self._mdp.P, pairs | near, 1, belief.policy, steps, stop=pairs | near)
            self._chances[key] = Bracket(low, high)
        return self._chances[key]

    @cached_property
    def _worst_Q(self) -> Array:
        return -solve(self._mdp.P, -self._mdp.R, self._gamma).Q

    def _follow(self, belief: Belief, near: Array, steps: int, at_near: Array, final: Array | None) -> Array:
        R = np.where(near, at_near, self._mdp.R)
        return truncated(self._mdp.P, R, self._gamma, belief.policy, steps, final, stop=near)

    def _require_within_margin(self, steps: int) -> None:
        if steps > self._margin:
            raise ValueError(
                f"this run sees {self._margin} steps ahead, not {steps}: define lookahead on an instrument"
            )
