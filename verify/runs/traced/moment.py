"""A run as it stands at one step."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from verify.base.errors import InputError
from verify.base.numbers import Array, Bracket
from verify.engines.base import Order
from verify.engines.step import StepEngine
from verify.runs.traced.driver import first_state
from verify.runs.traced.instrument import borrowed
from verify.runs.traced.span import Span
from verify.runs.traced.summary import moment_html

if TYPE_CHECKING:
    from verify.runs.traced.run import Run


@dataclass(frozen=True, eq=False)
class Moment:
    """The run after t steps. Values are in the user's units, any shift of the rewards undone."""

    t: int
    x: int | None  # None if it was never drawn, and then a bracket covers each state that it may be
    known: Array  # (N, K)
    V: Array  # (N,)
    Q: Array  # (N, K)
    value: Bracket  # the agent's own
    accepted: int  # updates so far
    rejected: int
    span: Span = field(repr=False)  # the one that holds step t
    _head: Span | None = field(repr=False)  # that span's steps before t, if they are known
    _measured: dict[str, Any] = field(default_factory=dict)  # by the instruments

    def here(self, bracket: Bracket) -> Bracket:
        """One of the span's (N,) brackets, read at the present state."""
        return _read_at(self.x, self.span, bracket)

    def total(self, of: Callable[[Span], Bracket]) -> Bracket:
        """The sum, over the steps so far, of a count that ``of`` brackets for any span."""
        parts = [of(span) for span in self.span._run.spans if span.t < self.span.t] + [self._of_head(of)]
        return Bracket(sum(part.low for part in parts), sum(part.high for part in parts))

    def _of_head(self, of: Callable[[Span], Bracket]) -> Bracket:
        span, steps = self.span, self.t - self.span.t
        if steps == 0:
            return Bracket(0, 0)
        if self._head:
            return of(self._head)
        low, high = of(span)
        if span.steps < math.inf:
            return Bracket(max(0, low - (span.steps - steps)), min(high, steps))
        each_once = replace(span, steps=len(span._stretch.edges))
        return Bracket(steps if of(each_once).low == each_once.steps else 0, min(high, steps))

    def __getattr__(self, name: str) -> Any:
        if name[0] == "_":
            raise AttributeError(name)
        return (
            self._measured[name]
            if name in self._measured
            else borrowed((), name, "moment", self.span._run.setting)
        )

    def _repr_html_(self) -> str:
        return moment_html(self, self._measured, self.span._run.setting)


def moment(run: Run, t: int) -> Moment:
    spans = run.spans
    end = spans[-1].t + spans[-1].steps if spans else 0
    if not (isinstance(t, Real) and 0 <= t < end and t == int(t)):
        raise InputError(f"t must be a whole number from 0 up and below {end}, not {t}")
    t = int(t)
    i = bisect_right(spans, t, key=lambda span: span.t) - 1
    span, offset = spans[i], run.mdp.shift / (1 - run.setting.gamma)
    x, head = _within(run, i, t - span.t)
    low, high = _read_at(x, span, span.value)
    updates = [update.accepted for update in run.updates if update.t <= t]
    now = Moment(
        t=t,
        x=x,
        known=span.belief.known,
        V=span.belief.V - offset,
        Q=span.belief.Q - offset,
        value=Bracket(low - offset, high - offset),
        accepted=sum(updates),
        rejected=len(updates) - sum(updates),
        span=span,
        _head=head,
    )
    for instrument in run.instruments:
        now._measured.update(instrument.on_moment(now))
    return now


def _read_at(x: int | None, span: Span, bracket: Bracket) -> Bracket:
    states = span.states if x is None else [x]
    return Bracket(bracket.low[states].min(), bracket.high[states].max())


def _within(run: Run, i: int, steps: int) -> tuple[int | None, Span | None]:
    """The state after some steps of span i, and those steps. Only the step engine can draw them again."""
    records, P = run.trace.records, run.mdp.P
    if steps == 0:
        return int(P.succ[records[i - 1].stretch.last]) if i else run.start, None
    if run.engine != "step" or i == len(records):
        return None, None
    engine = StepEngine(P.floats(), run.setting.m, first_state(run.mdp, run.seed)[1])
    engine.skip(i)
    never, nowhere = np.zeros(run.mdp.R.shape, np.int64), np.zeros(P.N, dtype=bool)
    policy = records[i].belief.policy.astype(float)
    head = engine.walk(Order(records[i].x, policy, never, nowhere, steps, never.astype(object)))
    return int(P.succ[head.last]), replace(run.spans[i], steps=steps, _stretch=head)
