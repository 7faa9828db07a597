"""One run, and what can be measured on it. Its paper's instruments add more."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from verify.agents.setting import Setting
from verify.base.caching import cached_property
from verify.base.errors import InputError
from verify.base.numbers import Array, Bracket, Number
from verify.base.work import charges_itself
from verify.mdp.core import MDP
from verify.planning import Solution
from verify.runs.traced.brackets import Brackets
from verify.runs.traced.classes import reachable
from verify.runs.traced.instrument import Instrument, borrowed, instruments_of
from verify.runs.traced.moment import Moment, moment
from verify.runs.traced.span import Span, each_once
from verify.runs.traced.summary import run_html, summary, table
from verify.runs.traced.trace import NO_PAIRS, Belief, Trace, Update, Watched


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """Counts are over infinite time, so an unsettled run's have ``high = math.inf``.

    Values are those of the MDP after any shift of its rewards.
    """

    mdp: MDP
    setting: Setting
    trace: Trace
    agent: str
    engine: str
    seed: int
    fixed_length: bool  # a number of steps was asked for

    @property
    def start(self) -> int:
        return self.trace.start

    @property
    def steps(self) -> int:
        return self.trace.steps

    @property
    def settled(self) -> bool:
        return self.trace.forever is not None

    @property
    def optimal(self) -> Solution:
        """V* and Q*, as ``.V`` and ``.Q``."""
        return self.brackets.optimal

    @cached_property
    def beliefs(self) -> list[Belief]:
        """The agent at the start and after each change."""
        return [self.trace.initial, *(r.after for r in self.trace.records if r.after is not r.belief)]

    @cached_property
    def updates(self) -> list[Update]:
        return [record.update for record in self.trace.records if record.update]

    @cached_property
    def watched(self) -> list[Watched]:
        """The batches that a watcher asked for. Those of a settled run that never fill are included."""
        if advice := self.setting.paper.advice:
            raise InputError(f"no instrument has watched a batch{advice}")
        filled = [watched for record in self.trace.records for watched in record.watched]
        return [*filled, *self.trace.unfilled] if self.settled else filled

    @cached_property
    @charges_itself
    def spans(self) -> list[Span]:
        """The steps taken and then, if the run is settled, its endless rest."""
        trace, P = self.trace, self.mdp.P
        spans = [Span(r.t, r.steps, r.belief, r.stretch, r.near, self) for r in trace.records]
        if trace.forever is not None and len(trace.forever):
            taken = trace.final.policy > 0
            taken[np.bincount(trace.forever, minlength=P.N) == 0] = False
            edges = taken.take(P.pair).nonzero()[0]
            spans.append(Span(self.steps, math.inf, trace.final, each_once(edges), NO_PAIRS, self))
        return spans

    def miss(self, belief: Belief, V: Array) -> Array:
        """(N, K) (P̂ − P)·V for the belief's model. If rewards are learned, their error over γ is added."""
        miss = belief.model.P @ V - self.mdp.P @ V
        if self.setting.learn_rewards:
            return miss + (belief.model.R - self.mdp.R) / self.setting.gamma
        return miss

    def total(self, of: Callable[[Span], Any], *, as_asked: bool = False) -> Bracket:
        """The sum over infinite time of a count, or of a bracket on one, that ``of`` gives for each span.

        With ``as_asked``, a run that was given a number of steps is summed over those alone.
        """

        def bracket(span: Span) -> Bracket:
            count = of(span)
            return count if isinstance(count, Bracket) else Bracket(count, count)

        cut_short = as_asked and self.fixed_length
        spans = [span for span in self.spans if span.steps < math.inf or not cut_short]
        if spans and bracket(spans[-1]).low == math.inf:
            return Bracket(math.inf, math.inf)
        counts = list(map(bracket, spans))
        high = sum(count.high for count in counts) if self.settled or cut_short else math.inf
        return Bracket(sum(count.low for count in counts), high)

    def count(self, where: Callable[[Belief], Array]) -> Bracket:
        """The steps that fall in the (N,) states or (N, K) pairs that ``where`` picks for each belief."""
        return self.total(lambda span: span.count(where(span.belief)))

    @cached_property
    @charges_itself
    def mistakes(self) -> Bracket:
        return self.total(lambda span: span.mistakes)

    def losing(self, loss: Number) -> Bracket:
        """The mistakes, with another loss in place of ε."""
        return self.total(lambda span: span.losing(loss))

    @cached_property
    def total_reward(self) -> float:
        """Over the steps taken, in the user's units."""
        reward = self.mdp.floats().paid
        return math.fsum(r.stretch.counts.astype(float) @ reward[r.stretch.edges] for r in self.trace.records)

    @cached_property
    def reachable(self) -> Array:
        """(N,) the states that some policy can reach from this run's first."""
        return reachable(self.mdp.P, self.trace.start)

    def at(self, t: int) -> Moment:
        """The run as it stands after t steps."""
        return moment(self, t)

    def summary(self) -> dict[str, Any]:
        """The run's entry in ``mormax run --json``."""
        return summary(self)

    def table(self) -> list[dict[str, Any]]:
        """One row for each span, ready for ``pandas.DataFrame``."""
        return table(self)

    def save(self, path: str | Path) -> None:
        """Write the run for ``load_run``."""
        from verify.runs.traced.store import save_run

        save_run(self, path)

    def __repr__(self) -> str:
        state = "settled" if self.settled else "not settled"
        return f"Run({self.agent} on {self.mdp.name}, m={self.setting.m:,}, {self.steps:,} steps, {state})"

    def _repr_html_(self) -> str:
        return run_html(self)

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_" or name in ("instruments", "setting"):
            raise AttributeError(name)
        return borrowed(self.instruments, name, "run", self.setting)

    @cached_property
    def instruments(self) -> list[Instrument]:
        return [kind(self) for kind in instruments_of(self.setting)]

    @cached_property
    def brackets(self) -> Brackets:
        return Brackets(self.mdp, self.setting, self.trace.margin)
