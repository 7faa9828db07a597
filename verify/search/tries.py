"""Try cases for one search: count their work, check their rounding, and keep a tally for the report."""

import math
import tracemalloc
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import _lru_cache_wrapper
from random import Random

from verify.arithmetic.arithmetics import CHECKED
from verify.base.reaching import Reach
from verify.base.user_code import is_claims_file
from verify.base.work import SECOND, Meter, TooCostly
from verify.claims.attempt import Attempt
from verify.claims.claim import Claim
from verify.claims.outcome import UNMET, Outcome
from verify.claims.questions.question import Pick
from verify.claims.questions.scales import LARGEST
from verify.claims.runner import EXTRAS, LeftOut
from verify.claims.scenario import Scenario
from verify.claims.space import Space
from verify.claims.trial import trial
from verify.domains import attempt, domain_of
from verify.domains.rounding import is_wide, needs_checking, recheck, within_means
from verify.search.tally import Tally

OVERHEAD = 110  # the work of a try, before its claim does anything
ROOM = 10**6  # of a run's trace: about 5,000 records
FIRST_REACH = 1000  # of a whole number, until larger ones are seen to be cheap
LEAST_REACH = 16
FURTHEST = 10**4000  # of one that has proved cheap, in checked numbers
CHEAP_TRIES = 3  # at its reach, after which a whole number goes further. A costly try undoes as many.
MOST_BYTES = 400_000  # that a try may take, for a whole number to go further
EXACT_SHARE = 0.3  # of the work, that may go to telling rounding from violations
MOST_UNSURE = 100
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

    @property
    def nearness(self) -> float:
        """Its ratio, if a claim that held could come so near. A probabilistic one may fail on some runs."""
        outcome = self.outcome
        may_count = outcome.state == "held" or outcome.allowed is not None
        return (outcome.worst.ratio or 0) if outcome.worst and may_count else 0


class Tries:
    """Calling it tries a case. It raises ``Spent`` once ``spent`` has reached ``budget``."""

    def __init__(self, space: Space, budget: float, rng: Random) -> None:
        self.space, self.rng, self.tally = space, rng, Tally()
        self.budget, self.spent, self.cap = budget, 0.0, max(budget / 12, SECOND / 10)
        self._reach: defaultdict[str, int] = defaultdict(lambda: FIRST_REACH)
        # A run leaves out each extra until the claim is seen to read it.
        self._left_out = EXTRAS if space.shared is None else frozenset()
        self._cheap: defaultdict[tuple[str, int], float] = defaultdict(float)  # tries, by name and reach
        self._spent_exactly, self._noise = 0.0, 0.0  # the largest excess that has turned out to be rounding
        self.unsure: list[Tried] = []  # a sample of the cases that floats could not judge
        self.nearest: list[Tried] = []  # the one that came nearest, of those that the tally counts
        self._unsure_seen, self._sampler = 0, Random(0)
        _clear_caches(space.claim)

    def __call__(self, scenario: Scenario, counted: bool = True) -> Tried:
        """With ``counted`` the case goes into the report's tally."""
        if self.spent >= self.budget:
            raise Spent
        tried = self._in_floats(
            scenario.but(draw=self.rng.getrandbits(32), room=ROOM, left_out=self._left_out)
        )
        if self._needs_a_whole_run(tried):
            tried = self._with_extras(tried.scenario, EXTRAS)
        self.space.note(tried.scenario, tried.attempt, tried.outcome, tried.work)
        self._reach_further(tried)
        if needs_checking(tried.attempt, tried.outcome) or self._may_be_noise(tried):
            if self._is_worth_rechecking(tried):
                tried = self.exactly(tried)
            else:
                self.tally.skipped.setdefault("floats could not judge it, and no work was left to check it")
                self._keep_unsure(replace(tried, outcome=replace(tried.outcome, gap=-1.0)))
                tried = replace(tried, outcome=OUTSIDE)
        elif counted and tried.outcome.is_blind:
            self._keep_unsure(tried)
        if tried.met and tried.outcome.allowed is not None and tried.attempt.has_chance:
            self.tally.counts_of(tried.attempt).add_power(tried.attempt, float(tried.outcome.allowed))
        if counted and tried.outcome is not OUTSIDE:
            self._count(tried)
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
        """The same try, with the outcome that checked numbers give."""
        judged, outcome, work, is_beyond = recheck(tried.attempt, tried.outcome, 4 * self.cap)
        self.spent, self._spent_exactly = self.spent + work, self._spent_exactly + work
        if outcome.state == "violated":  # It takes the answers that a witness will hold, and keeps its names.
            picks, own = judged.as_scenario().picks, tried.scenario.picks
            if [pick.question.kind for pick in picks] == [pick.question.kind for pick in own]:
                picks = tuple(new._replace(name=old.name) for new, old in zip(picks, own, strict=True))
            return replace(tried, outcome=outcome, scenario=replace(tried.scenario, choices=picks))
        if tried.outcome.state == "violated" and tried.outcome.excess < math.inf:
            self._noise = max(self._noise, tried.outcome.excess / tried.attempt.unit)
        if is_beyond and not is_wide(tried.attempt, tried.outcome):
            self.tally.skipped.setdefault(outcome.reason)
            outcome = OUTSIDE
        return replace(tried, outcome=outcome)

    def checked(self, scenario: Scenario, counted: bool = True) -> Tried:
        """Try a case in checked numbers alone."""
        if self.spent >= self.budget:
            raise Spent
        this = attempt(self.space.claim, scenario.but(room=ROOM, left_out=frozenset()), CHECKED)
        this.reach = defaultdict(
            lambda: FIRST_REACH,
            {name: far if far < LARGEST else FURTHEST for name, far in self._reach.items()},
        )
        _, outcome, work, _ = within_means(this, min(self.cap, self.budget - self.spent))
        self.spent += (work := work + 5 * OVERHEAD)
        if outcome.lacks_source and self.space.admits(this):
            self.tally.add(this, outcome)
        if outcome.state in ("error", "skipped", "straddles") or not self.space.admits(this):
            outcome = OUTSIDE
        tried = Tried(replace(scenario, choices=this.as_scenario().picks), this, outcome, work)
        if counted and outcome.state == "held":
            self._count(tried)
        return tried

    def may_go_far(self, pick: Pick) -> bool:
        """A whole number may, once it has been seen to be no loop's length and no array's."""
        return not pick.question.is_whole or self._reach[pick.name] >= LARGEST

    def repeats(self, tried: Tried) -> bool:
        """Whether the case gives the same result again, as it must unless the claim has a memory or a die."""
        if tried.attempt.arithmetic.is_sure:  # Its confirmation will try it again.
            return True
        first, second = (self._in_floats(tried.scenario).outcome for _ in range(2))
        may_be_rechecked = first.state == "violated" or first.may_be_rounding
        return first == second and (first.state == tried.outcome.state or may_be_rechecked)

    def _count(self, tried: Tried) -> None:
        self.tally.add(tried.attempt, tried.outcome)
        if tried.nearness > max((each.nearness for each in self.nearest), default=0):
            self.nearest = [tried]

    def _keep_unsure(self, tried: Tried) -> None:
        """Each has the same chance to be among those that are kept."""
        self._unsure_seen += 1
        if len(self.unsure) < MOST_UNSURE:
            self.unsure.insert(self._sampler.randint(0, len(self.unsure)), tried)
        elif (place := self._sampler.randrange(self._unsure_seen)) < MOST_UNSURE:
            self.unsure[place] = tried

    def _in_floats(self, scenario: Scenario) -> Tried:
        claim = self.space.claim
        this = domain_of(claim).attempt(claim, scenario, shared=self.space.shared)
        this.reach, outcome, is_too_costly = self._reach, OUTSIDE, False
        try:
            with Meter(claim.check, self.cap) as meter:
                if this.suits() and (not this.has_setting or self.space.admits(this)):
                    outcome = trial(this)
        except TooCostly:
            self.tally.too_costly += 1
            is_too_costly = True
            self._reach_less(this.answers.made)
        except LeftOut as wanted:
            return self._with_extras(scenario, wanted.args)
        is_unsure = (
            outcome.allowed
            and not scenario.steered
            and this.runner.departure > max(outcome.allowed / 10, 1e-6)
        )
        if (outcome.state == "skipped" and not is_too_costly) or is_unsure:
            self.tally.skipped.setdefault(outcome.reason or "the run is too long for its law to be sure")
            outcome = OUTSIDE
        self.spent += OVERHEAD + meter.spent
        return Tried(this.as_scenario(), this, outcome, OVERHEAD + meter.spent)

    def _with_extras(self, scenario: Scenario, extras: Iterable[str]) -> Tried:
        self._left_out = self._left_out.difference(extras)
        return self._in_floats(scenario.but(left_out=self._left_out))

    def _needs_a_whole_run(self, tried: Tried) -> bool:
        """A witness holds the path of a run with its instruments, and so should an error."""
        is_witness = tried.outcome.state == "violated" and not self.space.claim.leaves_to_chance
        return bool(self._left_out) and tried.attempt.ran and (is_witness or tried.outcome.state == "error")

    def _may_be_noise(self, tried: Tried) -> bool:
        return (
            tried.outcome.state == "violated"
            and tried.outcome.excess <= 100 * self._noise * tried.attempt.unit
        )

    def _is_worth_rechecking(self, tried: Tried) -> bool:
        """An identity is violated in floats at every try, so only some of those are checked."""
        is_new = tried.outcome.state == "violated" and not self._may_be_noise(tried)
        return self._spent_exactly <= (2 if is_new else 1) * EXACT_SHARE * max(self.spent, self.budget / 20)

    def _reach_less(self, picks: list[Pick]) -> None:
        """The largest whole number of a try that cost too much is held back, until it proves cheap again."""
        sizes = {p.name: _largest(p) for p in picks if not self.may_go_far(p)}
        if sizes and (size := sizes[name := max(sizes, key=sizes.__getitem__)]) > LEAST_REACH:
            self._reach[name] = max(LEAST_REACH, size // 8)

    def _reach_further(self, tried: Tried) -> None:
        """A whole number may be the length of a loop or an array, so it goes further a decade at a time.

        The meter sees a loop's lines, though a loop may be long on some cases alone. An array shows only in
        the memory that the try takes.
        """
        for pick in (pick for pick in tried.scenario.picks if pick.question.is_whole):
            name, reach = pick.name, self._reach[pick.name]
            if reach >= LARGEST or _largest(pick) < reach or tried.outcome.state in ("skipped", "error"):
                continue
            self._cheap[name, reach] += 1 if tried.work <= self.cap / 30 else -CHEAP_TRIES
            if self._cheap[name, reach] >= CHEAP_TRIES:
                is_small = _memory_of(tried) < MOST_BYTES
                self._reach[name] *= 10 if is_small else 1
                self._cheap[name, reach] = 0 if is_small else -math.inf


def _largest(pick: Pick) -> int:
    return max(map(abs, pick.question.numbers(pick.answer)), default=0)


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


def _clear_caches(claim: Claim) -> None:
    """What a claim has cached in an earlier task would change the work that is counted in this one."""
    for each in Reach(claim.check).objects([claim]):
        if type(each) is _lru_cache_wrapper:
            code = getattr(each.__wrapped__, "__code__", None)
            if code and is_claims_file(code.co_filename):
                each.cache_clear()
