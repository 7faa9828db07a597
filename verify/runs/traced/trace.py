"""What happened in a run: one record for each stretch between events. Nothing here grows with the steps.

Step t is the one taken after t others. A change made by step t − 1 holds from step t on, and is dated t.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from verify.agents.model import Model, numbers_in
from verify.agents.samples import Batch
from verify.base.caching import cached_property
from verify.base.numbers import Array, is_exact, row_max
from verify.engines.base import Stretch
from verify.runs.traced.packed import Packed
from verify.runs.traced.shelf import Shelf, ShelvedArray

NO_PAIRS = np.zeros(0, np.int64)
LARGE = 500  # pairs, from which a belief's arrays go on the shelf
ARRAYS = "Q", "policy", "known"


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
        return row_max(self.Q)


class _ShelvedBelief(Belief):
    @property
    def V(self) -> Array:
        return row_max(self.Q)

    def __getattr__(self, name: str) -> Any:
        if name not in ARRAYS:
            raise AttributeError(name)
        return self._arrays[ARRAYS.index(name)].get()


def as_kept(new: Belief, old: Belief | None, shelf: Shelf) -> Belief:
    """The belief as a trace keeps it, after the old one."""
    if new.Q.size < LARGE or is_exact(new.policy) or is_exact(new.Q):
        return new
    arrays = []
    for name, before in zip(ARRAYS, getattr(old, "_arrays", [None] * 3), strict=True):
        array = getattr(new, name)
        arrays.append(before if before and before.get() is array else ShelvedArray(shelf, array, before))
    kept = object.__new__(_ShelvedBelief)
    vars(kept).update(t=new.t, model=new.model, _arrays=arrays)
    return kept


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

    t: int | None  # the end of the record in which the batch filled; None if the run ended first
    x: int
    a: int
    batch: Batch | None  # None if it has no sample
    belief: Belief  # as the batch began


@dataclass(eq=False, slots=True)
class Record:
    t: int
    steps: int
    x: int  # where it starts
    stretch: Stretch | Packed
    belief: Belief  # throughout
    near: Array  # the policy's pairs that may give the agent control within ``margin`` steps
    after: Belief
    update: Update | None  # at its last step
    watched: tuple[Watched, ...]  # those that filled within it

    @property
    def size(self) -> int:
        """About how many numbers it adds to a trace, beside those on the shelf."""
        old, new, size = self.belief, self.after, 200 + self.stretch.size
        if new is old:
            return size
        if not isinstance(new, _ShelvedBelief):
            size += new.Q.size * ((new.Q is not old.Q) + (new.policy is not old.policy))
            size += new.Q.size // 8 * (new.known is not old.known)
        return size + numbers_in(new.model) * (new.model is not old.model)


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
    shelved: int = 0  # the bytes that it has on its shelf

    @property
    def steps(self) -> int:
        return self.records[-1].t + self.records[-1].steps if self.records else 0

    @property
    def final(self) -> Belief:
        return self.records[-1].after if self.records else self.initial
