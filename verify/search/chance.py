"""Search for a case on which a probabilistic claim fails more often than it allows."""

import math
from dataclasses import replace

from scipy.special import rel_entr

from verify.claims.nearness import NO_RATIO
from verify.claims.scenario import Scenario
from verify.domains.rounding import is_wide
from verify.search.breeding import Breeder
from verify.search.climb import Candidate
from verify.search.pathwise import SHRINKING, Found
from verify.search.sequential import SUSPICIOUS, log_evidence
from verify.search.shrink import shrink
from verify.search.tries import Tried, Tries

HINT = -0.5  # the least evidence at which a case is handed over, if the search ends with no better
RAREST = 0.02  # A failure counts for no more if the claim allows less than this, as it would not come again.


class Sampling:
    """Each case is tried on one seed, and on more for as long as it fails more often than is allowed."""

    def __init__(self, tries: Tries) -> None:
        self._tries, self.climber = tries, Breeder(tries, self._judge)
        self._hints: dict[Candidate, float] = {}

    @property
    def doubtful(self) -> list[Tried]:
        return [_first_failure(each) for each in sorted(self._hints, key=lambda each: -self._hints[each])[:2]]

    def look_into(self, lead: Scenario) -> None:
        """A case that may fail only on rare seeds gets enough of them to show that, and so do its repeats."""
        for scenario in (lead, *self._tries.space.repeated(lead)):
            candidate = self._judge(scenario)
            if not (candidate.tried.met and _allowed(candidate)):
                return
            affordable = self._tries.budget / 20 / candidate.tried.work
            self._add_seeds(candidate, int(min(2 / _allowed(candidate), affordable)) - len(candidate.more))
            self._pursue(candidate)
            candidate.score = max(map(_promise, candidate.more))
            self.climber.add(candidate)

    def _judge(self, scenario: Scenario) -> Candidate:
        tried = self._seeded(scenario, counted=True)
        self._pursue(candidate := Candidate(tried, _promise(tried), [tried]))
        return candidate

    def _pursue(self, candidate: Candidate) -> None:
        """Give a case more seeds while they may show that it fails too often.

        If nearly every run may fail, an excess would take ages to show, so such a case gets few.
        """
        tries, allowed = self._tries, _allowed(candidate)
        until = tries.spent + tries.budget / 6 * min(1, 20 * (1 - allowed))
        while (failures := _failures(candidate)) > allowed * (runs := len(candidate.more)):
            self._hints.pop(candidate, None)
            if (evidence := _evidence(candidate)) >= SUSPICIOUS:
                return self._confirm(candidate)
            if evidence >= SUSPICIOUS / 8 or (evidence >= HINT and failures >= max(3, 1.5 * allowed * runs)):
                self._hints[candidate] = evidence
            if (
                tries.spent > until
                or max(2 * _runs_needed(candidate), 5 * runs) * candidate.tried.work > tries.budget
            ):
                return None
            self._add_seeds(candidate, 1 + runs // 8)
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


def is_chancy(tried: Tried) -> bool:
    return tried.attempt.ran or bool(tried.attempt.drawn)


def _is_wide(tried: Tried) -> bool:
    return is_wide(tried.attempt, tried.outcome)


def _promise(tried: Tried) -> float:
    """What one run says for its case. Near the bound it says the more, the fewer failures are allowed."""
    if not tried.met:
        return tried.outcome.closeness
    closeness, allowed = min(tried.outcome.closeness, 0), float(tried.outcome.allowed or 0)
    rarity = -math.log(max(allowed, RAREST)) * (2 * math.exp(2 * closeness) - 1)
    has_failed = tried.outcome.state == "violated"
    return closeness - allowed + 0.15 * rarity + 0.1 * has_failed - 0.03 * math.log(tried.work)


def _runs_needed(candidate: Candidate) -> float:
    """About how many would show its excess, if that is a little larger than it seems."""
    failures, allowed = _failures(candidate), _allowed(candidate)
    rate = min((failures + math.sqrt(failures) / 2) / len(candidate.more), 1)
    return SUSPICIOUS / max(rel_entr(rate, allowed) + rel_entr(1 - rate, 1 - allowed), 1e-300)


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
