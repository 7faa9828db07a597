"""A record, or a settled run's endless rest, as claims and instruments see it."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.base.caching import cached_property
from verify.base.numbers import Array, Bracket, Number
from verify.base.work import charges_itself
from verify.engines.base import Stretch
from verify.runs.traced.instrument import borrowed
from verify.runs.traced.packed import Packed
from verify.runs.traced.trace import Belief

if TYPE_CHECKING:
    from verify.runs.traced.run import Run


@dataclass(frozen=True, eq=False)
class Span:
    """Consecutive steps under one belief. Its (N,) brackets hold at each step, read at that step's state."""

    t: int
    steps: Number  # math.inf for the rest of a settled run
    belief: Belief
    _stretch: Stretch | Packed = field(repr=False)  # an endless span has each of its edges once
    _near: Array = field(repr=False)  # the indices of the pairs in ``near``
    _run: Run = field(repr=False)

    @property
    def states(self) -> Array:
        """The states in which its steps are taken."""
        return self.visited.nonzero()[0]

    @property
    def visited(self) -> Array:
        """(N,) those states as a mask."""
        return np.bincount(self._sources, minlength=self._run.mdp.N) > 0

    @property
    def visits(self) -> Array:
        """(N, K) how often each pair is taken, as Python integers or ``math.inf``."""
        counts = self._stretch.counts
        visits = np.zeros(self._run.mdp.R.shape, counts.dtype)
        np.add.at(visits.ravel(), self._pairs, counts)
        visits = visits.astype(object)
        if self.steps == math.inf:
            visits[visits > 0] = math.inf
        return visits

    @property
    def near(self) -> Array:
        """(N, K) the pairs of the policy that may hand the agent control within the run's lookahead."""
        mask = np.zeros(self._run.mdp.R.shape, dtype=bool)
        mask.flat[self._near] = True
        return mask

    def count(self, mask: Array) -> Number:
        """How many of its steps fall in a mask of states, (N,), or of pairs, (N, K)."""
        if (chosen := np.count_nonzero(mask)) in (0, mask.size):
            return self.steps if chosen else 0
        return self._total(mask.take(self._sources if mask.ndim == 1 else self._pairs))

    def count_steps(self, test: Any) -> Number:
        """How many of its steps pass ``test(x, a, y)``, which is given arrays and returns a mask."""
        P, x = self._run.mdp.P, self._sources
        return self._total(test(x, self._pairs - P.K * x, P.succ[self._stretch.edges]))

    @property
    def value(self) -> Bracket:
        """The agent's own value."""
        if self.steps == math.inf:
            return self._run.brackets.final_value(self.belief)
        return self._run.brackets.value(self.belief, self._near)

    @charges_itself
    def value_over(self, steps: int) -> Bracket:
        """The agent's value over its next steps alone."""
        return self._run.brackets.value_over(self.belief, self._near, steps)

    @charges_itself
    def chance_of(self, pairs: Array, steps: int) -> Bracket:
        """The chance that, within its next steps, the agent changes or takes a pair of this (N, K) mask."""
        return self._run.brackets.chance_of(self.belief, self._near, pairs, steps)

    @cached_property
    def mistakes(self) -> Bracket:
        """The steps at which the agent's own value is below V* − ε."""
        return self.losing(self._run.setting.epsilon)

    def losing(self, loss: Number) -> Bracket:
        """The steps at which the agent's own value is below V* − loss."""
        brackets = self._run.brackets
        if (lines := brackets.lines(loss)) is None:
            return Bracket(0, 0)
        is_endless = self.steps == math.inf
        low, high = self.value if is_endless else brackets.value_beside(lines, self.belief, self._near)
        most = self.count(low < lines.high)
        return Bracket(most and self.count(high < lines.low), most)

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_":
            raise AttributeError(name)
        return borrowed(self._measured, name, "span", self._run.setting)

    @cached_property
    def _measured(self) -> list[Any]:
        return [instrument.on_span(self) for instrument in self._run.instruments]

    @property
    def _pairs(self) -> Array:
        return self._run.mdp.P.pair[self._stretch.edges]

    @property
    def _sources(self) -> Array:
        return self._run.mdp.P._source[self._stretch.edges]

    def _total(self, by_edge: Array) -> Number:
        if self.steps == math.inf:
            return math.inf if by_edge.any() else 0
        return int(self._stretch.counts.dot(by_edge))


def each_once(edges: Array) -> Stretch:
    ones = np.ones(len(edges), np.int64)
    return Stretch(edges, ones, ones, int(edges[-1]))
