"""From a suspect case to a witness, or to the reason why there is none."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

from msgspec import Struct

from verify.audits.explain import explain
from verify.audits.records import Verdict
from verify.audits.witness import MOST_RUNS, Raised, Refutation, Rejected, TooFewFailures, examine
from verify.base.work import SECOND, Meter, TooCostly
from verify.claims.claim import Claim
from verify.claims.domain import Attempt
from verify.claims.scenario import Scenario
from verify.claims.trial import Observation, observe, trial
from verify.domains import attempt, domain_of
from verify.domains.rounding import EXACT_LINE, Settled, in_fractions

CHEAP_EXACTLY = SECOND / 3  # if a failure takes no more work than this in fractions, each is checked in them
FEWEST_RUNS = 32


class Confirmation(Struct):
    """What came of a suspect. With no verdict, the claim raised and ``reason`` is the traceback."""

    verdict: Verdict | None
    reason: str = ""
    witness: dict[str, Any] | None = None
    text: str = ""
    shows: str = ""
    seen: Observation | None = None  # on the witness's own path
    size: int = 0
    path: str = ""  # where the witness is written


def confirm(claim: Claim, suspects: list[Scenario], work: float = 40 * SECOND) -> Confirmation:
    """Try the suspects in turn. The verdict is refuted, inconclusive, or held if chance explains them."""
    results: list[Confirmation] = []
    for scenario in suspects:
        try:
            return _refuted(_refute(claim, scenario, work), scenario)
        except Raised as error:
            if not results:
                return Confirmation(
                    None, f"It failed on a case, and raised as that was checked again.\n{error.traceback}"
                )
        except Rejected as why:
            luck = isinstance(why, TooFewFailures) and not why.casts_doubt
            results.append(Confirmation("held" if luck else "inconclusive", str(why)))
    return max(results, key=lambda result: result.verdict == "inconclusive")


def certify(claim: Claim, scenario: Scenario) -> Confirmation | None:
    try:
        return _refuted(
            examine(claim, _as_stored(attempt(claim, scenario)), {"kind": "certificate"}), scenario
        )
    except Raised as error:
        return Confirmation(None, error.traceback)
    except Rejected:
        return None


def _refuted(refutation: Refutation, scenario: Scenario) -> Confirmation:
    tried = refutation.attempt
    seen = observe(tried, refutation.outcome) if refutation.outcome else None
    if seen:
        seen.steered = scenario.steered
    text, variables = explain(refutation), tried.variables()
    size = math.prod(int(max(variables.get(name, [1]))) for name in ("N", "K"))
    return Confirmation("refuted", "", refutation.witness(), text, scenario.shows, seen, size)


def _refute(claim: Claim, scenario: Scenario, work: float) -> Refutation:
    tried = attempt(claim, scenario)
    with Meter(claim.check, math.inf) as meter:
        trial(tried)
    if claim.probability:
        return _by_chance(tried, runs=work / (meter.spent + 100))
    if (head := _short_beginning(tried)) and head.affordable:
        with suppress(Rejected, TooCostly), Meter(claim.check, work, EXACT_LINE):
            return examine(claim, _as_stored(head), head.path())
    return _by_path(in_fractions(tried, work))


def _short_beginning(tried: Attempt) -> Attempt | None:
    """A beginning of a long run that shows the very same violation, and so makes a small witness."""
    beginnings = tried.beginnings()
    if (whole := next(beginnings, None)) is None:
        return None
    violation = trial(whole)
    return next((head for head in beginnings if trial(head) == violation), None)


def _by_path(exact: Settled) -> Refutation:
    """The run in fractions, where a near tie may have fallen the other way, is replayed from its script."""
    if exact.outcome.state == "error":
        raise Raised(exact.outcome.reason)
    if exact.outcome.state == "straddles" and exact.outcome.reason:
        raise Rejected(f"it is violated in floats, but {exact.outcome.reason}")
    if exact.outcome.state != "violated":
        raise Rejected(
            "it is violated by a run in floats, but not by that run in fractions, where ties are exact"
        )
    try:
        return examine(exact.attempt.claim, _as_stored(exact.attempt), exact.attempt.path())
    except Raised as error:
        raise Rejected(f"the run does not replay: {error}") from None


def _by_chance(tried: Attempt, runs: float) -> Refutation:
    """By one path that is likely enough, or else by at most about this many fresh seeds."""
    exact = in_fractions(tried, 10 * CHEAP_EXACTLY)
    with suppress(Rejected):
        return _by_path(exact)
    takes_fractions = exact.attempt.exact and exact.outcome.state != "error"
    evidence = {
        "kind": "seeds",
        "most": int(min(max(runs, FEWEST_RUNS), MOST_RUNS)),
        "exact": takes_fractions and exact.work <= CHEAP_EXACTLY,
        "size": 10**5 + 20 * tried.recorded,
    }
    scenario = _as_stored(tried, exact=takes_fractions)
    for_every = sum(not pick.question.is_chance for pick in tried.answers.made)
    return examine(tried.claim, replace(scenario, choices=scenario.picks[:for_every]), evidence)


def _as_stored(tried: Attempt, exact: bool = True) -> Scenario:
    """Its scenario as that comes back from a witness."""
    domain, scenario = domain_of(tried.claim), tried.as_scenario()
    return domain.read((domain.exactly(scenario) if exact else scenario).to_json())
