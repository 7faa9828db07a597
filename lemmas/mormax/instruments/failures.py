"""The failure events F, F′ and F″, which the code calls F, F1 and F2.

Let σ₀ = 0, σ₁, … be the steps at which a pair's batches fill. If Q at σ_k differs from Q at σ_{k+1}, then F
looks at the batch that ends at σ_{k+2}. It occurs if that misses P·V by more than ε₂, for V at σ_{k+1}.
F′ is that the escape steps pass Lemma 3's bound. F″ is that a known pair's row misses P·V* by more than ε₂.
"""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from verify import Belief, Bracket, Instrument, Moment, Number, Setting, Watched


class AfterEachChange:
    """Picks the batches that F looks at."""

    def __init__(self, setting: Setting) -> None:
        self.wants = np.zeros((setting.N, setting.K), dtype=bool)  # Q has changed since the last full batch
        self._before = np.full(self.wants.shape, None)  # if so, a belief with the Q of that time

    def changed(self, old: Belief, new: Belief) -> None:
        if new.Q is not old.Q:
            self._before[~self.wants] = old
            self.wants.fill(True)

    def keeps(self, x: int, a: int, belief: Belief) -> bool:
        # Q may have changed and then changed back, so its values are compared.
        differs = self.wants[x, a] and np.count_nonzero(self._before[x, a].Q != belief.Q)
        self.wants[x, a] = False
        return bool(differs)


class Failures(Instrument):
    """Each event is None while the run cannot tell whether it occurs."""

    labels: ClassVar = {"failures": "F, F′, F″", "F1": "F′", "F2": "F″"}
    watcher = AfterEachChange

    def batch_miss(self, watched: Watched) -> Number:
        """|(P̂ − P)·V| for a batch that F looks at. Each sample that it lacks is replaced by P."""
        s, batch, V = self.run.setting, watched.batch, watched.belief.V
        if batch is None:
            return 0
        mean = sum(p * V.item(y) for y, p in self.run.mdp.P.row(watched.x, watched.a).items())
        return abs((batch @ V - mean) * batch.size / s.m)

    def optimal_miss(self, belief: Belief) -> Number:
        """The largest |(P̂_t − P)·V*| of a known pair."""
        miss = abs(self.run.miss(belief, self.run.optimal.V))
        return miss[belief.known].max(initial=0)

    @cached_property
    def F(self) -> bool | None:
        return self._decided(self._any_too_large(map(self.batch_miss, self.run.watched)))

    @cached_property
    def F1(self) -> bool | None:
        return self._too_many(self.run.escape_steps)

    @cached_property
    def F2(self) -> bool | None:
        return self._decided(self._any_too_large(map(self.optimal_miss, self.run.beliefs)))

    def summary(self) -> dict[str, Any]:
        return {"failures": {"F": self.F, "F1": self.F1, "F2": self.F2}}

    def on_moment(self, moment: Moment) -> dict[str, Any]:
        """Whether each has occurred by now. A leap does not say when, within its span, a batch filled."""
        span = moment.span
        beliefs = (belief for belief in self.run.beliefs if belief.t <= moment.t)
        unsure = moment.x is None and self._failed_by(span.t + span.steps)
        return {
            "F": self._failed_by(moment.t) or (None if unsure else False),
            "F1": self._too_many(moment.total(lambda span: span.escape_steps)),
            "F2": self._any_too_large(map(self.optimal_miss, beliefs)),
        }

    def _failed_by(self, t: Number) -> bool:
        return self._any_too_large(
            self.batch_miss(seen) for seen in self.run.watched if seen.t and seen.t <= t
        )

    def _any_too_large(self, misses: Any) -> bool:
        s = self.run.setting
        return any(miss > s.eps2 + s.tolerance for miss in misses)

    def _too_many(self, escape_steps: Bracket) -> bool | None:
        if escape_steps.high == 0 or escape_steps.high <= self.run.setting.escape_bound:
            return False
        return True if escape_steps.low > self.run.setting.escape_bound else None

    def _decided(self, occurred: bool) -> bool | None:
        return occurred if occurred or self.run.settled else None
