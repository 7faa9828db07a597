"""After the climb, look where floats are blind: at ties, underflows and overflows, and beyond its reach."""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from scipy.optimize import minimize

from verify.base.work import SECOND
from verify.claims.questions.numbers import Real
from verify.claims.scenario import Scenario
from verify.claims.space import with_answers
from verify.search.climb import Candidate, Climber
from verify.search.pathwise import SHRINKING, Found
from verify.search.shrink import shrink
from verify.search.tries import Spent, Tried, Tries

SHARE = 0.04  # of the search's work, that each way of looking may take beside it
LEAST = SECOND / 5  # and the least that it gets, unless the claim runs an agent
DECADES = (300, 30, 4000, 15, 100, 1000)  # how far out a number is taken, in the order of trying
NEAR = 1e-3  # a peak that is within this share of its bound is polished
MOST_POLISHED = 6  # numbers


class Blind:
    def __init__(self, tries: Tries, peaks: list[Candidate]) -> None:
        self._tries, self._peaks = tries, [peak.tried for peak in peaks if peak.tried.met]

    def look(self) -> None:
        """Raise ``Found`` if checked numbers show a violation."""
        tries = self._tries
        runs = any(tried.attempt.ran for tried in self._peaks[:5])
        for way in (self._at_ties, self._far_out, self._polish):
            with suppress(Spent), tries.extra(max(SHARE * tries.budget, 0 if runs else LEAST)):
                way()

    def _at_ties(self) -> None:
        """The cases that floats could not tell. If they are most of all, the climb is made again."""
        tries = self._tries
        unsure = sorted(tries.unsure, key=lambda tried: (tried.outcome.gap >= 0, round(math.log(tried.work))))
        checked = [self._judge(tried.scenario) for tried in unsure[:20]]
        if checked and not any(candidate.tried.met for candidate in checked if candidate.tried.attempt.ran):
            checked += [self._judge(tried.scenario) for tried in self._peaks[:3] + unsure[20:40]]
            best = max(checked, key=lambda candidate: candidate.score)
            Climber(tries, self._judge).run_alone(tries.budget - tries.spent, [best.scenario])

    def _far_out(self) -> None:
        """Each number is taken far toward infinity, or toward an end of its range, and then all at once."""
        peaks = self._peaks[:1] + self._peaks[1 :: max(1, len(self._peaks) // 3)]
        for peak in peaks:
            for decades in DECADES:
                for i, scenario in enumerate(self._beyond(peak.scenario, decades)):
                    if _fails(tried := self._tries.checked(scenario, counted=False)):
                        self._found(self._mildest(peak.scenario, i, decades) or tried)

    def _beyond(self, scenario: Scenario, decades: int) -> Iterator[Scenario]:
        places = {pick.name: i for i, pick in enumerate(scenario.picks) if self._tries.may_go_far(pick)}
        far = {i: list(scenario.picks[i].question.far(decades)) for i in places.values()}
        yield from (with_answers(scenario, {i: answer}) for i, answers in far.items() for answer in answers)
        if len(firsts := {i: answers[0] for i, answers in far.items() if answers}) > 1:
            yield with_answers(scenario, firsts)
        if "delta" in self._tries.space.magnitudes(scenario) and decades <= 300:
            yield scenario.with_parameters(delta=10.0**-decades)

    def _mildest(self, scenario: Scenario, i: int, most: int) -> Tried | None:
        """The same change, by as few decades as are soon seen to do."""
        for decades in sorted({13, 14, 20, 50, 200, 500, 2000, *DECADES}):
            for milder in list(self._beyond(scenario, decades))[i : i + 1] if decades < most else ():
                with self._tries.extra(self._tries.cap):
                    if _fails(tried := self._tries.checked(milder, counted=False)):
                        return tried
        return None

    def _polish(self) -> None:
        """A bound may be passed by a hair, and only just beside the point at which it is tightest."""
        near = [tried for tried in self._peaks if 0 < tried.outcome.gap < NEAR]
        for peak in near[:3]:
            picks = peak.scenario.picks
            places = [i for i, pick in enumerate(picks) if isinstance(pick.question, Real) and pick.answer]
            if 0 < len(places) <= MOST_POLISHED:
                self._judge(self._tightest(peak.scenario, places))

    def _tightest(self, scenario: Scenario, places: list[int]) -> Scenario:
        def moved(factors: np.ndarray) -> Scenario:
            picks = zip(places, map(scenario.picks.__getitem__, places), factors.tolist(), strict=True)
            return with_answers(
                scenario, {i: pick.question.between(0, pick.answer, x) for i, pick, x in picks}
            )

        def gap(factors: np.ndarray) -> float:
            outcome = self._tries(moved(factors), counted=False).outcome
            return -1.0 if outcome.state == "violated" else min(outcome.gap, 1.0)

        start = np.ones(len(places))
        options = {"initial_simplex": [start, *(start + 1e-3 * np.eye(len(places)))], "xatol": 1e-12}
        return moved(
            minimize(gap, start, method="Nelder-Mead", options=options | {"maxfev": 80 * len(places)}).x
        )

    def _judge(self, scenario: Scenario, rival: Candidate | None = None) -> Candidate:
        if _fails(tried := self._tries.checked(scenario)):
            self._found(tried)
        return Candidate(tried, min(tried.outcome.closeness, 0))

    def _found(self, tried: Tried) -> None:
        def keeps(scenario: Scenario) -> Tried | None:
            return other if _fails(other := self._tries.checked(scenario, counted=False)) else None

        small = tried
        with suppress(OverflowError):  # No move is made from a number that is beyond the floats.
            small = shrink(self._tries, tried, keeps, max(SHRINKING * self._tries.budget, LEAST))
        raise Found(small)


def _fails(tried: Tried) -> bool:
    """No try in floats has shown here that a division by 0 is NumPy's, and so no error."""
    return tried.outcome.state == "violated" and not tried.outcome.is_undefined
