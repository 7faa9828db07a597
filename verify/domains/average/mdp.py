"""An MDP as a claim about average reward sees it."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from verify.base.caching import cached_property
from verify.base.numbers import Array, Number
from verify.mdp.core import MDP
from verify.planning import diameter, long_run
from verify.planning.distances import is_weakly_communicating
from verify.planning.gains import LongRun


@dataclass(frozen=True, eq=False, repr=False)
class AverageMDP(MDP):
    @classmethod
    def of(cls, mdp: MDP) -> Self:
        mdp.require_no_stages()
        return cls(**{field.name: getattr(mdp, field.name) for field in fields(MDP)})

    @cached_property
    def R(self) -> Array:
        """A pair whose edges all pay the same has that very mean. A bias would magnify its rounding."""
        P, first = self.P, self.reward[self.P.offsets[:-1]]
        differs = P.total((self.reward != first[P.pair]).astype(int)) > 0
        return np.where(differs, P.total(P.prob * self.reward), first.reshape(differs.shape))

    @cached_property
    def optimal(self) -> LongRun:
        return long_run(self.P, self.R)

    @property
    def gain(self) -> Number:
        """The best gain from the start. In a weakly communicating MDP it is that of every state."""
        return (self.start * self.optimal.gain).sum()

    @property
    def bias(self) -> Array:
        return self.optimal.bias

    @cached_property
    def diameter(self) -> Number:
        return diameter(self.P)

    @cached_property
    def is_weakly_communicating(self) -> bool:
        return is_weakly_communicating(self.P)
