"""The one MDP type."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from verify.base.arithmetic import Array, Number, is_exact, rational, rationals
from verify.base.kernel import Kernel


@dataclass(frozen=True, eq=False)
class MDP:
    """A finite MDP in standard form: K actions in every state, and no negative reward.

    A user's reward is ours less ``shift``, so a user's value is ours less ``shift / (1 − γ)``.
    """

    P: Kernel  # every stored probability is positive
    reward: Array  # (edges,) paid on each edge
    start: Array  # (N,) the law of the first state
    name: str
    states: tuple[str, ...]  # the user's label for each state
    actions: tuple[tuple[str, ...], ...]  # for each state, the user's label for each of its K actions
    shift: Number = 0.0
    notes: tuple[str, ...] = ()  # what was done to bring the user's input into this form

    @property
    def N(self) -> int:
        return self.P.N

    @property
    def K(self) -> int:
        return self.P.K

    @cached_property
    def R(self) -> Array:
        """(N, K) mean rewards."""
        return self.P.total(self.P.prob * self.reward)

    def exact(self) -> MDP:
        """The same MDP in fractions."""
        if is_exact(self.reward):
            return self
        start = rationals(self.start)
        return replace(
            self,
            P=self.P.exact(),
            reward=rationals(self.reward),
            start=start / start.sum(),
            shift=rational(self.shift),
        )

    def floats(self) -> MDP:
        if not is_exact(self.reward):
            return self
        return replace(
            self,
            P=self.P.floats(),
            reward=self.reward.astype(float),
            start=self.start.astype(float),
            shift=float(self.shift),
        )

    def __repr__(self) -> str:
        return f"MDP({self.name!r}, N={self.N}, K={self.K}, edges={len(self.reward)})"
