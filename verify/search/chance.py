"""Search for a case on which a probabilistic claim fails more often than it allows."""

import math
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from verify.claims.nearness import NO_RATIO
from verify.claims.scenario import Scenario
from verify.domains.rounding import is_wide
from verify.search.climb import Candidate, Climber
from verify.search.pathwise import SHRINKING, Found
from verify.search.sequential import SUSPICIOUS, log_evidence
from verify.search.shrink import shrink
from verify.search.tries import Tried, Tries

HINT = math.log(3)  # the least evidence at which a case is handed over, if the search ends with no better
MOST_SEEDS = 64  # for a case that has not failed
NOISY = 0.4  # a ratio that chance moves by this share of itself, or more, needs all the seeds that it can get
RAREST = 0.02  # the search climbs on no rarer a quantile than this, since it could not see it


class Sampling:
    """Each case is tried on several seeds, and on more for as long as it may beat its rival."""

    def __init__(self, tries: Tries) -> None:
        self._tries, self.climber = tries, Climber(tries, self._judge, self._glance)
        self._is_steady = False  # of late, chance has moved the ratio so little that one seed is enough
        self._hints: dict[Candidate, float] = {}

    @property
    def doubtful(self) -> list[Tried]:
        return [_first_failure(each) for each in sorted(self._hints, key=lambda each: -self._hints[each])[:2]]

    def look_into(self, lead: Scenario) -> None:
        """A case that may fail only on rare seeds gets enough of them to show that, and so do its repeats."""
        for scenario in (lead, *self._tries.space.repeated(lead)):
            candidate = self._judge(scenario, None)
            if not (candidate.tried.met and _allowed(candidate)):
                return
            affordable = self._tries.budget / 20 / candidate.tried.work
            self._add_seeds(candidate, int(min(2 / _allowed(candidate), affordable)))
            self._pursue(candidate)
            self.climber.peaks = sorted([*self.climber.peaks, candidate], key=lambda peak: -peak.score)

    def _glance(self, scenario: Scenario, rival: Candidate | None) -> Candidate:
        """On one seed. A failure says little where many are allowed."""
        tried = self._seeded(scenario, counted=True)
        return Candidate(tried, min(tried.outcome.closeness, 0.2) - (tried.outcome.allowed or 0), [tried])

    def _judge(self, scenario: Scenario, rival: Candidate | None) -> Candidate:
        candidate = self._glance(scenario, rival)
        if not (tried := candidate.tried).met:
            return candidate
        is_noisy = is_chancy(tried) and not (rival and self._is_steady)
        wanted = min(self._tries.budget / (120 * tried.work), MOST_SEEDS) if is_noisy else 1
        wanted = max(min(wanted, 4), wanted * _noise(rival))
        self._score(candidate)
        while len(candidate.more) < wanted and self._may_beat(candidate, rival):
            self._add_seeds(candidate, len(candidate.more))
        self._pursue(candidate)
        if rival and rival.tried.met and is_chancy(rival.tried) and len(rival.more) < max(4 * wanted - 4, 2):
            self._add_seeds(rival, math.ceil(wanted / 8))  # It won with some luck, which more seeds wear off.
            self._pursue(rival)
        return candidate

    def _may_beat(self, candidate: Candidate, rival: Candidate | None) -> bool:
        seeds, ratios = len(candidate.more), _ratios(candidate)
        if seeds >= 2 and max(ratios) < 1.02 * min(ratios) and (max(ratios) > 0.9 or seeds >= 4):
            return False  # Chance hardly matters here.
        if (
            rival
            and (noise := _noise(rival)) < 1
            and np.mean(ratios) < np.mean(_ratios(rival)) - 2 * noise / seeds
        ):
            return False
        return not rival or candidate.score > rival.score - 4 / seeds

    def _pursue(self, candidate: Candidate) -> None:
        """While a case fails more often than is allowed, it gets more seeds.

        If nearly every run may fail, an excess would take ages to show, so such a case gets few.
        """
        until = self._tries.spent + self._tries.budget / 6 * min(1, 20 * (1 - _allowed(candidate)))
        while _failures(candidate) > _allowed(candidate) * len(candidate.more):
            evidence = _evidence(candidate)
            self._hints.pop(candidate, None)
            if evidence >= SUSPICIOUS:
                return self._confirm(candidate)
            if evidence >= HINT:
                self._hints[candidate] = evidence
            if (
                self._tries.spent > until
                or len(candidate.more) * candidate.tried.work > self._tries.budget / 5
            ):
                return None
            self._add_seeds(candidate, 1 + len(candidate.more) // 8)
        self._hints.pop(candidate, None)
        return None

    def _confirm(self, candidate: Candidate) -> None:
        """Raise ``Found``, unless the failures are rounding."""
        tries, failed = self._tries, _first_failure(candidate)
        if (exact := tries.exactly(failed)).outcome.state in ("held", "unmet"):
            candidate.more, candidate.score = [exact], NO_RATIO
            return
        most = 2 * len(candidate.more) + 2

        def keeps(scenario: Scenario) -> Tried | None:
            other = Candidate(tried := self._seeded(scenario), 0, [tried])
            while tried.met and len(other.more) < most and _evidence(other) < SUSPICIOUS:
                if len(other.more) >= most / 4 and _failures(other) <= _allowed(other) * len(other.more):
                    return None
                other.more.append(self._seeded(tried.scenario))
            is_kept = tried.met and _evidence(other) >= SUSPICIOUS
            return _first_failure(other) if is_kept and _is_wide(_first_failure(other)) else None

        raise Found(*dict.fromkeys([shrink(tries, failed, keeps, 2 * SHRINKING * tries.budget), failed]))

    def _seeded(self, scenario: Scenario, counted: bool = False) -> Tried:
        tried = self._tries(scenario.left_to_chance(self._tries.rng.getrandbits(48)), counted)
        return replace(tried, scenario=tried.scenario.left_to_chance(tried.scenario.seed))

    def _add_seeds(self, candidate: Candidate, count: int) -> None:
        candidate.more += [self._seeded(candidate.scenario) for _ in range(count)]
        self._score(candidate)

    def _score(self, candidate: Candidate) -> None:
        """It is the rate of failures over the allowed one or, until there are some, a high quantile."""
        failures, allowed, ratios = _failures(candidate), _allowed(candidate), _ratios(candidate)
        if len(ratios) >= 2 and max(ratios) > 0:
            self._is_steady = max(ratios) < min(1.05 * min(ratios), 0.9)
        if failures >= 2:
            candidate.score = 0.1 * math.log((failures - 0.5) / len(ratios) / max(allowed, 1e-300))
        elif max(ratios) > 0:
            level = min(max(2 * allowed, RAREST), (1 + allowed) / 2)
            quantile = float(np.mean(ratios) + NormalDist().inv_cdf(1 - level) * np.std(ratios))
            candidate.score = math.log(min(max(quantile, min(ratios), 1e-40), 1)) - 0.1


def is_chancy(tried: Tried) -> bool:
    return tried.attempt.ran or bool(tried.attempt.drawn)


def _is_wide(tried: Tried) -> bool:
    return is_wide(tried.attempt, tried.outcome)


def _ratios(candidate: Candidate) -> list[float]:
    """Measured ÷ claimed for each seed. A failure counts as a little above 1, however far it goes."""
    outcomes = [tried.outcome for tried in candidate.more]
    return [math.exp(min(o.closeness, 0.2)) if o.closeness > NO_RATIO else 0 for o in outcomes]


def _noise(candidate: Candidate | None) -> float:
    """From 0 to 1, how much chance moves the ratio. Where it moves it little, few seeds tell cases apart."""
    ratios = _ratios(candidate) if candidate and len(candidate.more) >= 4 else [0]
    return min(1, float(np.std(ratios) / np.mean(ratios)) / NOISY) if min(ratios) > 0 else 1


def _failures(candidate: Candidate) -> int:
    return sum(tried.outcome.state == "violated" for tried in candidate.more)


def _first_failure(candidate: Candidate) -> Tried:
    return next(tried for tried in candidate.more if tried.outcome.state == "violated")


def _allowed(candidate: Candidate) -> float:
    return float(candidate.tried.outcome.allowed or 0)


def _evidence(candidate: Candidate) -> float:
    """A case with no chance in it fails always, if it fails at all."""
    if _failures(candidate) and not is_chancy(candidate.tried):
        return math.inf
    return log_evidence(_failures(candidate), len(candidate.more), _allowed(candidate))
