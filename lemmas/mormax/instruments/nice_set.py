"""The nice set L_t, and the escape probability e_t.

A known pair is *nice* if (P̂_t − P)·V_t ≤ 3ε₂. An *escape* is a change of Q, or a step on a pair that is not
nice, and e_t is the chance of one within H steps.
"""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from lemmas.mormax.constants import H
from verify import Array, Belief, Bracket, Instrument, Moment, Number, Run, Span

KEPT = 10**7  # entries, over all the nice sets that are kept
ROUNDING = 1e-11  # relative; a float this near the threshold is counted in the high end of a bracket alone


class NiceSet(Instrument):
    labels: ClassVar = {"non_nice_visits": "non-nice visits", "escape": "escape probability"}
    lookahead = staticmethod(H)

    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self._nice: dict[Belief, Array] = {}

    def nice(self, belief: Belief) -> Array:
        """(N, K) L_t."""
        if belief not in self._nice:
            if len(self._nice) * belief.known.size > KEPT:
                self._nice.clear()
            s, miss = self.run.setting, self.run.miss(belief, belief.V)
            miss = abs(miss) if s.reading == "nice" else miss
            self._nice[belief] = belief.known & (miss <= 3 * s.eps2 + s.tolerance)
        return self._nice[belief]

    @cached_property
    def non_nice_visits(self) -> Bracket:
        """|B|."""
        return self.run.total(lambda span: span.non_nice_visits)

    @cached_property
    def escape_steps(self) -> Bracket:
        """T_escape."""
        return self.run.total(lambda span: span.escape_steps)

    def on_span(self, span: Span) -> "SpanEscapes":
        return SpanEscapes(self.run, span)

    def on_moment(self, moment: Moment) -> dict[str, Any]:
        return {"nice": self.nice(moment.span.belief), "escape": moment.here(moment.span.escape)}

    def summary(self) -> dict[str, Any]:
        for span in self.run.spans:  # A large run's spans are slow to read, so one pass serves both counts.
            _ = span.non_nice_visits, span.escape_steps
        return {
            "nice": self.nice(self.run.beliefs[-1]).sum(),
            "non_nice_visits": self.run.total(lambda span: span.non_nice_visits, as_asked=True).low,
            "escape_steps": self.run.total(lambda span: span.escape_steps, as_asked=True),
        }

    def columns(self, span: Span) -> dict[str, Any]:
        return {
            "nice": int(self.nice(span.belief).sum()),
            "non_nice_visits": span.non_nice_visits,
            "escape_steps_low": span.escape_steps.low,
            "escape_steps_high": span.escape_steps.high,
        }


class SpanEscapes:
    """The attributes that each span gains."""

    def __init__(self, run: Run, span: Span) -> None:
        self._s, self._span, self._run = run.setting, span, run

    @property
    def _nice(self) -> Array:
        return self._run.nice(self._span.belief)

    @cached_property
    def non_nice_visits(self) -> Number:
        return self._span.count(~self._nice)

    @property
    def truncated_value(self) -> Bracket:
        """(N,) V^A_t, truncated at H."""
        return self._span.value_over(self._s.H)

    @property
    def escape(self) -> Bracket:
        """(N,) e_t."""
        return self._span.chance_of(~self._nice, self._s.H)

    @cached_property
    def escape_steps(self) -> Bracket:
        """The steps with e_t > ε₁/Vmax."""
        s, span = self._s, self._span
        line, blur = s.eps1 / s.vmax, 0 if s.exact else ROUNDING
        sure, maybe = line * (1 + blur), line * (1 - blur)
        if s.reading != "escape":
            low, high = self.escape
            return Bracket(
                least := span.count(low > sure), least + span.count((high > maybe) & (low <= sure))
            )
        return Bracket(
            span.count_steps(lambda *step: self._given(*step).low > sure),
            span.count_steps(lambda *step: self._given(*step).high > maybe),
        )

    def _given(self, x: Array, a: Array, y: Array) -> Bracket:
        """e_t at these steps under the other reading, where it knows the action and the next state too."""
        low, high = self._span.chance_of(~self._nice, self._s.H - 1)
        outside, near = ~self._nice[x, a], self._span.near[x, a]
        return Bracket(np.where(outside, 1, np.where(near, 0, low[y])), np.where(outside | near, 1, high[y]))
