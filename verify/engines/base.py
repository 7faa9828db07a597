"""What every engine is asked, and what it answers.

Each pair's visits fall into consecutive *batches* of m. An engine is built as ``Engine(P, m, rng)``, from a
float ``Kernel`` and a NumPy ``Generator``, and keeps no state but its random numbers.
"""

from dataclasses import dataclass
from typing import Protocol

from verify.base.numbers import Array

STEP_LIMIT = 10**30  # no run goes further


@dataclass(eq=False)
class Order:
    """Walk from ``x`` by ``policy``, and stop after the first step that meets one of the three limits."""

    x: int
    policy: Array  # (N, K) float probabilities; the same object for as long as the policy is unchanged
    wait: Array  # (N, K) stop on taking a pair for this many times; 0 is never. int64 or Python integers
    halt: Array  # (N,) bool: stop on arriving in one of these states. Never true at x
    budget: int  # stop after this many steps, from 1 to STEP_LIMIT
    filled: Array  # (N, K) visits so far, modulo m. int64 or Python integers


@dataclass(eq=False)
class Stretch:
    """The transition counts of one walk, of at least one step."""

    edges: Array  # int64, increasing: the edges taken
    counts: Array  # how often each was taken: int64 with a sum below 2**62, or Python integers
    tail: Array  # how many of those belong to the batch that holds the pair's last visit, full or not
    last: int  # the edge of the last step

    @property
    def size(self) -> int:
        """How many numbers it holds."""
        return 3 * len(self.edges)


class OutOfReach(Exception):
    """The engine cannot go on. The run ends unsettled, with this message as its reason."""


class Engine(Protocol):
    @property
    def departure(self) -> float:
        """A bound on the total variation between all walks so far and their exact law."""

    def walk(self, order: Order) -> Stretch: ...
