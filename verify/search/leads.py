"""Against a probabilistic claim, say what chance does too, and look for a failure that is not unlikely.

This takes one try for each case, where sampling takes many, and it sees failures that are too rare to sample.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from verify.claims.scenario import Scenario
from verify.domains.rounding import is_wide
from verify.search.climb import FAR, Candidate, Climber
from verify.search.pathwise import SHRINKING, Found
from verify.search.sequential import SUSPICIOUS
from verify.search.shrink import shrink
from verify.search.tries import Spent, Tried, Tries
from verify.search.weighing import Weights

RARE = 0.01  # a failure probability below this is tested with chance tilted
FEWEST_WEIGHED, MOST_WEIGHED = 48, 1000  # runs
VISIBLE = 0.2  # a lead at which the claim allows less than this is harder to test by sampling


class Leads:
    """Samples that are alone likelier than the claim allows refute it. A steered run only gives a lead."""

    def __init__(self, tries: Tries, look_into: Callable[[Scenario], None]) -> None:
        self._tries, self._climber = tries, Climber(tries, self._judge, picks_samples=True)
        self._look_into, self._looked = look_into, FAR  # the score of the latest lead that was looked into

    def follow(self, work: float) -> list[Scenario]:
        """Give the most promising case, if there is one."""
        with suppress(Spent):
            self._climber.run_alone(work)
        met = [peak for peak in self._climber.peaks if peak.tried.met]
        rare = [
            peak for peak in met if peak.tried.outcome.state == "violated" and _allowed(peak.tried) < RARE
        ]
        for peak in rare[:3]:
            self._weigh(self._simple(peak))
        if (best := met[:1]) and best[0].score > self._looked:
            self._look_into(best[0].scenario)
        return [peak.scenario for peak in best]

    def _simple(self, peak: Candidate) -> Tried:
        """Steering that does not help a run to fail only makes its weight vary."""

        def keeps(scenario: Scenario) -> Tried | None:
            tried = self._tries(scenario, counted=False)
            fails = tried.outcome.state == "violated"
            return tried if fails and _promise(tried) > peak.score - 0.02 else None

        if not peak.tried.attempt.ran:
            return peak.tried
        return shrink(self._tries, peak.tried, keeps, self._tries.budget / 20)

    def _weigh(self, lead: Tried) -> None:
        """Raise ``Found`` if the failures near this one are together likelier than the claim allows."""
        tries, weights, tilted = self._tries, Weights(), lead.scenario.tilted()
        with suppress(Spent), tries.extra(max(tries.budget / 10, min(32 * lead.work, tries.budget))):
            while weights.runs < (MOST_WEIGHED if weights.mean > 0.5 else FEWEST_WEIGHED):
                tried = tries(replace(tilted, seed=tries.rng.getrandbits(48)), counted=False)
                has_failed = tried.outcome.state == "violated"
                weights.add(tried.attempt, has_failed, _allowed(lead))
                if has_failed and weights.log_evidence() > SUSPICIOUS:
                    raise Found(tried)
        if weights.effective_failures >= 4:
            tries.tally.counts_of(lead.attempt).sees_rare_failures = True

    def _judge(self, scenario: Scenario, rival: Candidate | None) -> Candidate:
        tried = self._tries(scenario, counted=False)
        if tried.attempt.ran and tried.met:
            if (promise := _promise(tried)) > max(0, self._looked + 0.1):
                self._looked = promise
                self._look_into(tried.scenario)
            return Candidate(tried, promise)
        if not is_wide(tried.attempt, tried.outcome):
            return Candidate(tried, min(tried.outcome.closeness, 0) - 50)
        if (margin := _margin(tried)) > 0 and not tried.attempt.is_counted:  # Only sampling can tell.
            if (promise := math.log1p(margin)) > self._looked + 0.1:
                self._looked = promise
                self._look_into(tried.scenario)
            return Candidate(tried, promise)
        if margin > 0:
            small = shrink(self._tries, tried, self._still_likely, SHRINKING * self._tries.budget)
            if (small := self._tries.exactly(small)).outcome.state == "violated":
                raise Found(small)
        return Candidate(tried, -math.log1p(abs(margin)))

    def _still_likely(self, scenario: Scenario) -> Tried | None:
        return tried if _margin(tried := self._tries(scenario, counted=False)) > 0 else None


def _margin(tried: Tried) -> float:
    """The logarithm of about how likely such samples are over the allowed one, if the claim fails on them."""
    if not is_wide(tried.attempt, tried.outcome) or tried.attempt.ran:
        return -math.inf
    return (
        sum(question.log_tail(answer) for question, answer in tried.attempt.drawn)
        - math.log(_allowed(tried))
        - 0.01
    )


def _promise(tried: Tried) -> float:
    """It is above 0 if the run fails with less surprise than the claim allows for.

    A deviation grows as the root of its surprise, so steering harder gains nothing by itself.
    """
    surprise = tried.attempt.runner.surprise() / -math.log(_allowed(tried))
    fails = is_wide(tried.attempt, tried.outcome)
    promise = min(tried.outcome.closeness, 0) - math.log(max(surprise, 0.5 if fails else 1)) / 2
    return promise - max(0, math.log(VISIBLE / _allowed(tried))) / 20


def _allowed(tried: Tried) -> float:
    return max(float(tried.outcome.allowed or 0), 1e-300)
