"""Try cases for one search: count their work, settle their rounding, and keep a tally for the report."""

import gc
import tracemalloc
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import _lru_cache_wrapper
from random import Random

from verify.base.user_code import is_claims_file
from verify.base.work import SECOND, Meter, TooCostly
from verify.claims.domain import Attempt, NeedsInstruments
from verify.claims.questions.numbers import Integer
from verify.claims.questions.scales import LARGEST
from verify.claims.scenario import Scenario
from verify.claims.space import Space
from verify.claims.trial import UNMET, Outcome, trial
from verify.domains import attempt, domain_of
from verify.domains.rounding import is_wide, needs_fractions, settle
from verify.search.tally import Tally

OVERHEAD = 110  # the work of a try, before its claim does anything
ROOM = 10**6  # of a run's trace: about 5,000 records
FIRST_REACH = 1000  # of a whole number, until larger ones are seen to be cheap
MOST_BYTES = 400_000  # that a try may take, for a whole number to go further
EXACT_SHARE = 0.3  # of the work, that may go to telling rounding from violations
OUTSIDE = Outcome("skipped", closeness=2 * UNMET)  # the case is not of this search, or is beyond its means


class Spent(Exception):
    """The search has done as much work as it may."""


@dataclass(frozen=True, eq=False)
class Tried:
    scenario: Scenario  # with the answers that were given
    attempt: Attempt
    outcome: Outcome
    work: float

    @property
    def met(self) -> bool:
        return self.outcome.worst is not None


class Tries:
    """Calling it tries a case. It raises ``Spent`` once ``spent`` has reached ``budget``."""

    def __init__(self, space: Space, budget: float, rng: Random) -> None:
        self.space, self.rng, self.tally = space, rng, Tally()
        self.budget, self.spent, self.cap = budget, 0.0, max(budget / 12, SECOND / 10)
        self._reach: defaultdict[str, int] = defaultdict(lambda: FIRST_REACH)
        self._bare = space.shared is None  # until the claim is seen to need its instruments
        self._probed: set[tuple[str, float]] = set()
        self._spent_exactly, self._noise = 0.0, 0.0  # the largest excess that has turned out to be rounding
        _clear_claims_caches()

    def __call__(self, scenario: Scenario, counted: bool = True) -> Tried:
        """With ``counted`` the case goes into the report's tally."""
        if self.spent >= self.budget:
            raise Spent
        tried = self._in_floats(replace(scenario, draw=self.rng.getrandbits(32), room=ROOM, bare=self._bare))
        if self._needs_a_whole_run(tried):
            tried = self._with_instruments(tried.scenario)
        self.space.note(tried.attempt, tried.outcome, tried.work)
        self._reach_further(tried)
        if needs_fractions(tried.attempt, tried.outcome) or self._may_be_noise(tried):
            if self._is_worth_settling(tried):
                tried = self.exactly(tried)
            else:
                self.tally.skipped.setdefault("floats could not judge it, and no work was left for fractions")
                tried = replace(tried, outcome=OUTSIDE)
        if counted and tried.outcome is not OUTSIDE:
            self.tally.add(tried.attempt, tried.outcome)
        return tried

    @contextmanager
    def extra(self, work: float) -> Iterator[None]:
        """Inside the block this much work may be done, whatever is left."""
        budget, self.budget = self.budget, self.spent + work
        try:
            yield
        finally:
            self.budget = budget

    def exactly(self, tried: Tried) -> Tried:
        """The same try, with the outcome that fractions give."""
        _, outcome, work = settle(tried.attempt, tried.outcome, 4 * self.cap)
        self.spent, self._spent_exactly = self.spent + work, self._spent_exactly + work
        if tried.outcome.state == "violated" and outcome.state != "violated":
            self._noise = max(self._noise, tried.outcome.excess / tried.attempt.unit)
        if outcome.state == "skipped" or (outcome.state == "straddles" and "too large" in outcome.reason):
            outcome = outcome if is_wide(tried.attempt, tried.outcome) else OUTSIDE
        return replace(tried, outcome=outcome)

    def repeats(self, tried: Tried) -> bool:
        """Whether the case gives the same result again, as it must unless the claim has a memory or a die."""
        first, second = (self._in_floats(tried.scenario).outcome for _ in range(2))
        may_be_settled = first.state == "violated" or first.is_arithmetic_error
        return first == second and (first.state == tried.outcome.state or may_be_settled)

    def _in_floats(self, scenario: Scenario) -> Tried:
        claim = self.space.claim
        this = domain_of(claim).attempt(claim, scenario, shared=self.space.shared)
        this.answers.reach, outcome, is_too_costly = self._reach, OUTSIDE, False
        try:
            with Meter(claim.check, self.cap) as meter:
                if this.suits() and (not this.has_setting or self.space.admits(this)):
                    outcome = trial(this)
        except TooCostly:
            self.tally.too_costly += 1
            is_too_costly = True
        except NeedsInstruments:
            return self._with_instruments(scenario)
        is_unsure = (
            outcome.allowed and not scenario.steered and this.departure > max(outcome.allowed / 10, 1e-6)
        )
        if (outcome.state == "skipped" and not is_too_costly) or is_unsure:
            self.tally.skipped.setdefault(outcome.reason or "the run is too long for its law to be sure")
            outcome = OUTSIDE
        self.spent += OVERHEAD + meter.spent
        return Tried(this.as_scenario(), this, outcome, OVERHEAD + meter.spent)

    def _with_instruments(self, scenario: Scenario) -> Tried:
        self._bare = False
        return self._in_floats(replace(scenario, bare=False))

    def _needs_a_whole_run(self, tried: Tried) -> bool:
        """A witness holds the path of a run with its instruments, and so should an error."""
        is_witness = tried.outcome.state == "violated" and not self.space.claim.probability
        return self._bare and tried.attempt.ran and (is_witness or tried.outcome.state == "error")

    def _may_be_noise(self, tried: Tried) -> bool:
        return (
            tried.outcome.state == "violated"
            and tried.outcome.excess <= 100 * self._noise * tried.attempt.unit
        )

    def _is_worth_settling(self, tried: Tried) -> bool:
        """An identity is violated in floats at every try, so only some of those are settled."""
        is_new = tried.outcome.state == "violated" and not self._may_be_noise(tried)
        return self._spent_exactly <= (2 if is_new else 1) * EXACT_SHARE * max(self.spent, self.budget / 20)

    def _reach_further(self, tried: Tried) -> None:
        """A whole number may be the length of a loop or an array, so it goes further a decade at a time.

        The meter sees a loop's lines. An array shows only in the memory that the try takes.
        """
        for name, question, answer in tried.scenario.picks:
            reach = self._reach[name] if isinstance(question, Integer) else LARGEST
            if reach < LARGEST and abs(answer) >= reach and (name, reach) not in self._probed:
                if tried.work > self.cap / 30 or tried.outcome.state in ("skipped", "error"):
                    continue
                if _memory_of(tried) < MOST_BYTES:
                    self._reach[name] *= 10
                else:
                    self._probed.add((name, reach))


def _memory_of(tried: Tried) -> int:
    """The most bytes that the claim holds at once. It is run a second time, so that no cache is filled."""
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    tracemalloc.reset_peak()
    before, _ = tracemalloc.get_traced_memory()
    trial(attempt(tried.attempt.claim, tried.scenario))
    _, peak = tracemalloc.get_traced_memory()
    if not was_tracing:
        tracemalloc.stop()
    return peak - before


def _clear_claims_caches() -> None:
    """What a claim has cached in an earlier task would change the work that is counted in this one."""
    for each in gc.get_objects():
        if type(each) is _lru_cache_wrapper:
            code = getattr(each.__wrapped__, "__code__", None)
            if code and is_claims_file(code.co_filename):
                each.cache_clear()
