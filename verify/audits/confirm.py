"""From a suspect case to a witness, or to the reason why there is none."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from msgspec import Struct

from verify.audits.explain import explain
from verify.audits.records import Verdict
from verify.audits.witness import MAX_RUNS, Raised, Refutation, Rejected, TooFewFailures, examine
from verify.claims.claim import Claim
from verify.claims.domain import Attempt
from verify.claims.scenario import Scenario
from verify.claims.trial import trial
from verify.domains import attempt, domain_of

EXACT_SEEDS = 3000  # the most work at which fresh seeds are run in fractions too
SEEDS_WORK = 160_000  # the most size × runs in a stage after the first
STAGES = (16, 128, MAX_RUNS)  # fresh seeds, each stage its own; the next only while failures look too many


class Confirmation(Struct):
    """What came of a suspect. With no verdict, the claim raised and ``reason`` is the traceback."""

    verdict: Verdict | None
    reason: str = ""
    witness: dict[str, Any] | None = None
    text: str = ""
    shows: str = ""
    ratio: float | None = None
    path: str = ""  # where the witness is written


def confirm(claim: Claim, suspects: list[Scenario]) -> Confirmation:
    """Try the suspects in turn. The verdict is refuted, inconclusive, or held if chance explains them."""
    results: list[Confirmation] = []
    for scenario in suspects:
        try:
            return _refuted(_refute(claim, scenario), scenario)
        except Raised as error:
            if not results:
                return Confirmation(
                    None, f"It failed on a case, and raised as that was checked again.\n{error.traceback}"
                )
        except Rejected as why:
            luck = isinstance(why, TooFewFailures) and not why.suspicious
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
    worst = refutation.outcome and refutation.outcome.worst
    ratio = worst.ratio if worst else None
    return Confirmation("refuted", "", refutation.witness(), explain(refutation), scenario.shows, ratio)


def _refute(claim: Claim, scenario: Scenario) -> Refutation:
    tried = _at_the_theory_m(claim, scenario)
    if claim.probability:
        return _by_chance(tried)
    if (head := _short_beginning(tried)) and head.affordable:
        with suppress(Rejected):
            return examine(claim, _as_stored(head), head.path())
    if not tried.affordable:
        raise Rejected("it is violated in floats, but the case is too large to run in fractions")
    return _by_path(claim, tried.scenario)


def _at_the_theory_m(claim: Claim, scenario: Scenario) -> Attempt:
    """The case, tried in floats. What the search found at a small m moves to the agent's own, if it can."""
    if scenario.choices is not None and scenario.parameters.get("m") is not None:
        tried = attempt(claim, scenario.with_parameters(m=None))
        if tried.suits() and trial(tried).state == "violated":
            return tried
    trial(tried := attempt(claim, scenario))
    return tried


def _short_beginning(tried: Attempt) -> Attempt | None:
    """A beginning of a long run that shows the very same violation, and so makes a small witness."""
    beginnings = tried.beginnings()
    if (whole := next(beginnings, None)) is None:
        return None
    violation = trial(whole)
    return next((head for head in beginnings if trial(head) == violation), None)


def _by_path(claim: Claim, scenario: Scenario) -> Refutation:
    """Run again in fractions, where a near tie may fall the other way, and replay that run's script."""
    exact = attempt(claim, scenario, exact=True)
    if (outcome := trial(exact)).state == "error":
        raise Raised(outcome.reason)
    try:
        return examine(claim, _as_stored(exact), exact.path())
    except Raised as error:
        raise Rejected(f"the run does not replay: {error}") from None


def _by_chance(tried: Attempt) -> Refutation:
    """By a path that was certain, or else by fresh seeds."""
    claim, exact = tried.claim, tried.work <= EXACT_SEEDS
    if exact:
        try:
            return _by_path(claim, tried.scenario)
        except Rejected as why:
            exact = not isinstance(why, Raised)  # code that cannot take fractions is tested in floats
    room = 10**5 + 20 * tried.recorded

    def by_seeds(runs: int) -> Refutation:
        evidence = {"kind": "seeds", "runs": runs, "exact": exact and runs == STAGES[0], "size": room}
        return examine(claim, _as_stored(tried, exact), evidence)

    *earlier, last = [n for n in STAGES if n == STAGES[0] or n * tried.scenario.size <= SEEDS_WORK]
    for runs in earlier:
        try:
            return by_seeds(runs)
        except TooFewFailures as few:
            if not few.suspicious:
                raise
    return by_seeds(last)


def _as_stored(tried: Attempt, exact: bool = True) -> Scenario:
    """Its scenario as that comes back from a witness."""
    domain, scenario = domain_of(tried.claim), replace(tried.scenario, choices=tuple(tried.answers.made))
    return domain.read((domain.exactly(scenario) if exact else scenario).to_json())
