"""What happened in a run: one record for each stretch between events. Nothing here grows with the steps.

Step t is the one taken after t others. A change made by step t − 1 holds from step t on, and is dated t.
"""

from dataclasses import dataclass
from functools import cached_property

from verify.agents.model import Model
from verify.agents.samples import Batch
from verify.base.arithmetic import Array
from verify.engines.base import Stretch


@dataclass(frozen=True, eq=False)
class Belief:
    """The agent as it stands from step t until its next change."""

    t: int
    Q: Array  # (N, K) the same object for as long as Q is unchanged
    policy: Array  # (N, K) probabilities; likewise
    known: Array  # (N, K)
    model: Model  # self-loops worth Vmax for an agent that adopts no row

    @cached_property
    def V(self) -> Array:
        return self.Q.max(axis=1)


@dataclass(frozen=True, eq=False)
class Update:
    """An update that was considered."""

    t: int
    x: int
    a: int
    batch: Batch
    accepted: bool
    after: Belief


@dataclass(frozen=True, eq=False)
class Watched:
    """A batch that an instrument's watcher asked for."""

    t: int | None  # None if the run ended before the batch filled
    x: int
    a: int
    batch: Batch | None  # None if it has no sample
    belief: Belief  # as the batch began


@dataclass(frozen=True, eq=False)
class Record:
    t: int
    steps: int
    x: int  # where it starts
    stretch: Stretch
    belief: Belief  # throughout
    near: Array  # the policy's pairs that may give the agent control within ``margin`` visits
    after: Belief
    update: Update | None  # at its last step
    watched: Watched | None  # likewise

    @property
    def size(self) -> int:
        """About how many numbers it adds to a trace."""
        belief = 0 if self.after is self.belief else self.after.Q.size + len(self.after.model.P.succ)
        return 200 + 3 * len(self.stretch.edges) + 2 * belief


@dataclass(frozen=True, eq=False)
class Trace:
    start: int  # the first state
    initial: Belief
    records: tuple[Record, ...]
    margin: int
    forever: Array | None  # in a settled run, the states of the closed class that it never leaves
    unfilled: tuple[Watched, ...]  # the watched batches that were still open at the end
    stopped: str | None  # why the run ended early, if it did
    departure: float  # a bound on the total variation between this run's law and the exact one

    @property
    def steps(self) -> int:
        return self.records[-1].t + self.records[-1].steps if self.records else 0

    @property
    def final(self) -> Belief:
        return self.records[-1].after if self.records else self.initial
