"""All that an agent ever sees of the MDP.

A reward is the pair's true mean, which is taken as known, or with ``learn_rewards`` what was paid.
"""

from dataclasses import dataclass
from typing import cast

from verify.arithmetic.arithmetics import arithmetic_of
from verify.base.caching import cached_property
from verify.base.numbers import Array, Number


@dataclass(frozen=True, eq=False)
class Batch:
    """Consecutive samples of one pair. ``batch @ V`` is the mean of V over their successors."""

    succ: Array  # the successors seen, increasing
    counts: Array  # how often each was seen
    reward: Number  # the mean reward

    def __post_init__(self) -> None:
        self.counts.setflags(write=False)  # the trace keeps this very batch

    @property
    def size(self) -> int:
        return sum(self.counts.tolist())

    @cached_property
    def prob(self) -> Array:
        arithmetic = arithmetic_of(self.reward)
        return arithmetic.array(self.counts) / arithmetic.number(self.size)

    def __matmul__(self, V: Array) -> Number:
        return cast(Number, self.prob.dot(V[self.succ]))


@dataclass(frozen=True, eq=False)
class Transitions:
    """Entry i: (x[i], a[i]) led to y[i], count[i] times, each paying reward[i]. Entries may repeat."""

    x: Array
    a: Array
    y: Array
    count: Array  # int64, or Python integers when they are large
    reward: Array


@dataclass(frozen=True, eq=False)
class Event:
    """The agent has just taken (x, a), and had asked for control at this visit."""

    x: int
    a: int
    batch: Batch  # the pair's present batch, this visit included
    since: Transitions  # every step since the agent's previous event, this one included
