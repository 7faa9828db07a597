"""The one MDP type."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from verify.arithmetic.arithmetics import Arithmetic, arithmetic_of
from verify.base.caching import cached_property
from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.base.numbers import Array, Number, is_exact, rational, rationals

NO_ACTION = "(none)"  # the label of all that a terminal state can do, which is to stay


def note_on_shift(shift: Number) -> str:
    return f"Every reward was raised by {float(shift):.10g}, so that none is negative."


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
    unshifted: Array | None = None  # (edges,) the user's rewards, of which a shift in floats loses digits
    may_end: Array | None = None  # (N, K) the pairs that could end an episode, before the conversions
    earlier: tuple[MDP, ...] = ()  # if its rows differ by stage, the stages that come before its own rows

    @property
    def N(self) -> int:
        return self.P.N

    @property
    def K(self) -> int:
        return self.P.K

    @property
    def arithmetic(self) -> Arithmetic:
        return arithmetic_of(self.reward)

    @cached_property
    def R(self) -> Array:
        """(N, K) mean rewards."""
        return self.P.total(self.P.prob * self.reward)

    @property
    def paid(self) -> Array:
        """(edges,) the rewards in the user's units. A copy with other rewards ignores ``unshifted``."""
        kept, worked_out = self.unshifted, self.reward - self.shift
        if kept is None or kept.shape != worked_out.shape:
            return worked_out
        return np.where(abs(kept - worked_out) <= 2.0**-50 * (self.reward + self.shift), kept, worked_out)

    @property
    def mean_paid(self) -> Array:
        """(N, K) mean rewards in the user's units."""
        return self.P.total(self.P.prob * self.paid)

    @property
    def stages(self) -> tuple[MDP, ...]:
        """The last of them lasts to the horizon."""
        return (*self.earlier, self)

    def require_no_stages(self) -> None:
        if self.earlier:
            raise InputError(f"the rows of {self.name} differ by stage, so it can only be episodic")

    def exact(self) -> MDP:
        """The same MDP in fractions."""
        if is_exact(self.reward):
            return self
        start, shift = rationals(self.start), rational(self.shift)
        return replace(
            self,
            P=self.P.exact(),
            reward=rationals(self.reward) if self.unshifted is None else abs(rationals(self.paid) + shift),
            start=start / start.sum(),
            shift=shift,
            unshifted=None,
            earlier=tuple(stage.exact() for stage in self.earlier),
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
            unshifted=self.paid.astype(float) if self.shift else None,
            earlier=tuple(stage.floats() for stage in self.earlier),
        )

    def __repr__(self) -> str:
        return f"MDP({self.name!r}, N={self.N}, K={self.K}, edges={len(self.reward)})"
