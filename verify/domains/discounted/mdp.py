"""An MDP as a discounted claim sees it."""

from dataclasses import dataclass, fields
from typing import Self

from verify.base.caching import cached_property
from verify.base.numbers import Number
from verify.mdp.core import MDP
from verify.planning import Solution, solve


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DiscountedMDP(MDP):
    gamma: Number

    @classmethod
    def of(cls, mdp: MDP, gamma: Number) -> Self:
        return cls(**{field.name: getattr(mdp, field.name) for field in fields(MDP)}, gamma=gamma)

    @cached_property
    def optimal(self) -> Solution:
        return solve(self.P, self.R, self.gamma)
