"""Against a claim that hides constants, pick the cases through which a diverging family may run."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from operator import attrgetter, itemgetter

from verify.base.text import short
from verify.base.work import SECOND
from verify.claims.nearness import NO_RATIO
from verify.claims.questions.question import OutOfRange
from verify.claims.scenario import Scenario
from verify.claims.space import Limit
from verify.search.climb import Candidate, Climber
from verify.search.closed_form import ClosedForm
from verify.search.families import Families
from verify.search.growth import Divergence
from verify.search.linear import SHORTEST, Linear, stays_linear
from verify.search.pathwise import Found
from verify.search.shrink import shrink
from verify.search.tally import widen
from verify.search.tries import Spent, Tried, Tries

SMALL = 8  # the size of a case that can grow by a large factor
PIECES = 12  # the smaller cases that are tried for each cut
CLOSED_FORM = 0.5  # of the work, that may go to courses in closed form beside it
FAR_ENOUGH = 8  # the factor over which a limit must have been approached
NO_LIMIT = "a variable that goes to a limit, such as one that limits= names"
NO_MEDIAN = "a failure probability of at most 1/4, since a rate is judged by the median of its runs"
NO_FAMILY = "enough work to follow a variable toward its limit, as a larger --effort gives"
LOSS = 0.5  # in the logarithm of the ratio, that a simpler case may cost


class Rates:
    def __init__(self, tries: Tries) -> None:
        self._tries, self._space, self.climber = tries, tries.space, Climber(tries, self._judge)
        self._small: list[tuple[float, Scenario]] = []  # with their scores. N and K can grow far from these
        self._short: Candidate | None = None  # the best case from which a run's length can
        self.decided = False  # some limit was followed in closed form
        self.unnamed: list[str] = []  # growth toward an end that is no limit
        self._reached: dict[str, list[float]] = {}  # the least and the furthest position toward each limit
        self._linear: Linear | None = None
        self._has_measured, self._families = False, Families(tries, self._judge)

    @property
    def lacks(self) -> str:
        """What it would have taken for a wrong rate to show. It is empty if one could have."""
        if self._linear and self._linear.steps < SHORTEST:
            return f"runs of over {short(self._linear.steps)} steps, as so far it grows as the steps do"
        if not self.is_tested:
            return NO_LIMIT if self._has_measured else NO_MEDIAN
        return "" if self.decided or any(map(self._counts, self._families.fitted)) else NO_FAMILY

    @property
    def is_tested(self) -> bool:
        """Whether any variable has gone far enough toward a limit for a wrong rate to show."""
        return self.decided or any(high >= FAR_ENOUGH * low for low, high in self._reached.values())

    def _counts(self, limit: Limit) -> bool:
        """Every case has a δ, and few rates are about that alone, so it counts only if it is named."""
        named = self._space.claim.limits
        return limit.variable in named if named else limit.variable != "delta"

    def find(self, starts: Sequence[Scenario]) -> Divergence | None:
        """Call this after a climb. Families are looked for through its peaks, and through ``starts``."""
        tries = self._tries
        families, closed = self._families, ClosedForm(tries)
        with tries.extra(CLOSED_FORM * max(tries.budget, 2 * SECOND)):
            found = closed.find(self._simple_peaks())
        self.decided, self.unnamed, families.decided = (
            bool(closed.decided),
            list(closed.unnamed),
            closed.decided,
        )
        hard = [each for each in self._space.hard_families() if self._counts(each.limit)]
        for family in (each for each in hard if each.exponents and not found):
            with suppress(Spent), tries.extra(tries.cap):
                found = found or families.along(family)
        if found:
            return found
        self._linear = stays_linear(tries, [each for each in hard if not each.exponents])
        if self._linear and self._linear.steps >= SHORTEST:
            tries.tally.by_regime[self._linear.doubt.regime].doubts.append(self._linear.doubt)
        with suppress(Spent):
            for peak, sizes in self._anchors(starts):
                if peak.score > NO_RATIO and any(
                    limit.is_size == sizes for limit in families.limits(peak.tried)
                ):
                    anchor = self._off_the_edge(self._simple(peak, LOSS / 10 if sizes else LOSS))
                    if found := families.through(anchor, sizes):
                        return found
        return None

    def _simple_peaks(self) -> list[Tried]:
        """The highest, and a few others, unless the claim runs an agent."""
        peaks = [peak for peak in self.climber.peaks if peak.score > NO_RATIO and not peak.tried.attempt.ran]
        chosen = dict.fromkeys(peaks[:1] + peaks[1 :: max(1, len(peaks) // 3)])
        with suppress(Spent):
            return [self._off_the_edge(self._simple(peak, 5 * LOSS, 100)) for peak in chosen]
        return [peak.tried for peak in chosen]

    def _judge(self, scenario: Scenario, rival: Candidate | None = None, counted: bool = True) -> Candidate:
        tried = self._tries(scenario, counted)
        if tried.outcome.state == "violated":  # Something infinite was measured.
            small = shrink(self._tries, tried, self._still_violated, self._tries.budget / 4)
            if self._tries.exactly(small).outcome.state == "violated":
                raise Found(small)
        is_sure = (tried.outcome.allowed or 0) <= 0.25  # or else a median would say nothing
        is_measured = tried.outcome.state == "held" and is_sure
        candidate = Candidate(tried, tried.outcome.closeness if is_measured else 3 * NO_RATIO)
        if is_measured and not self.is_tested:
            self._has_measured = True
            limits = (each for each in self._space.limits(tried.scenario) if self._counts(each))
            widen(self._reached, {each.name: [each.reached_by(tried.attempt)] for each in limits})
        if counted and scenario.size <= SMALL and candidate.score > NO_RATIO:
            self._small.append((candidate.score, tried.scenario))
        is_short = counted and self._space.is_short_run(scenario, self._tries.cap)
        if is_short and (not self._short or candidate.score > self._short.score):
            self._short = candidate
        return candidate

    def _still_violated(self, scenario: Scenario) -> Tried | None:
        return tried if (tried := self._tries(scenario, counted=False)).outcome.state == "violated" else None

    def _anchors(self, starts: Sequence[Scenario]) -> Iterator[tuple[Candidate, bool]]:
        """Each with whether it is for N and K to grow from. The cheapest come first."""
        for start in starts:
            with suppress(OutOfRange):
                yield self._judge(self._space.adopted(start)), False
        if self._short:
            yield self._short, False
        seen: set[Candidate] = set()
        while True:
            peaks = [peak for peak in self.climber.peaks if all(_differ(peak, other) for other in seen)][:1]
            cheap = [peak for peak in peaks if peak.tried.work < self._tries.budget / 300]
            yield from ((peak, False) for peak in cheap)
            yield from ((self._cut_down(peak), True) for peak in peaks if peak.scenario.size > SMALL)
            if self._small:
                _, small = (
                    self._tries.rng.choice(self._small) if seen else max(self._small, key=itemgetter(0))
                )
                yield self._judge(small, counted=False), True
            yield from ((peak, False) for peak in peaks if peak not in cheap)
            seen.update(peaks)
            if len(seen) > 1 or not peaks:
                self.climber.run_alone(self._tries.budget / 15)

    def _cut_down(self, peak: Candidate) -> Candidate:
        """A peak may owe its height to its size. Then a small piece of it is where a family starts."""
        while (size := peak.scenario.size) > SMALL:
            smaller = takewhile(lambda each: each.size < size, self._space.simpler(peak.scenario))
            pieces = [self._judge(each, counted=False) for each in islice(smaller, PIECES)]
            if not pieces:
                break
            height = peak.score
            peak = max(
                pieces, key=lambda each: (each.score - height - 0.01) / math.log(size / each.scenario.size)
            )
        return peak

    def _simple(self, peak: Candidate, loss: float, parts: int = 20) -> Candidate:
        """The case with round numbers and no needless part, at a small loss."""

        def keeps(scenario: Scenario) -> Tried | None:
            other = self._judge(scenario, counted=False)
            return other.tried if other.score > peak.score - loss else None

        simple = shrink(self._tries, peak.tried, keeps, self._tries.budget / parts)
        return Candidate(simple, simple.outcome.closeness)

    def _off_the_edge(self, anchor: Candidate) -> Tried:
        """A peak often lies on the edge of a premise, which a family through it would soon cross."""
        for name in list(self._space.magnitudes(anchor.scenario))[:8]:
            with suppress(OutOfRange):
                sides = (self._space.scaled(anchor.scenario, {name: factor}) for factor in (2, 0.5))
                outside, inside = sorted(
                    (self._judge(side, counted=False) for side in sides), key=attrgetter("score")
                )
                if outside.tried.outcome.state == "unmet" and inside.score > anchor.score - 3 * LOSS:
                    anchor = inside
        return anchor.tried


def _differ(peak: Candidate, other: Candidate) -> bool:
    """Many climbs end in the same corner, and another family through it would fail as the first did."""
    return abs(peak.score - other.score) > 0.01
