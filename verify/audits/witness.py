"""A witness is a case and the evidence that a claim fails on it. It is data, and names no code to run.

Evidence is of three kinds. A *path* is what chance did, replayed in fractions: it refutes a pathwise
claim, and a probabilistic one if no step had an alternative. *Seeds* are fresh runs, drawn again on replay
from seeds that the case itself determines. A *certificate* is the claim's own closed-form bound.
"""

from dataclasses import dataclass, replace
from typing import Any

from verify.audits.statistics import REFUTATION_ALPHA, lower_bound
from verify.base.arithmetic import Number
from verify.base.files import FORMAT
from verify.base.seeds import derived_seed, digest
from verify.base.text import written
from verify.claims.claim import Certificate, Claim
from verify.claims.comparison import Unmet
from verify.claims.domain import Attempt
from verify.claims.scenario import Scenario
from verify.claims.trial import Outcome, premises, traceback_of, trial
from verify.domains import attempt, domain_of
from verify.runs.driver import TRACE_SIZE

MAX_RUNS = 1024


class Rejected(Exception):
    """The evidence does not refute the claim."""


class Raised(Rejected):
    """The claim's own code raised."""

    def __init__(self, traceback: str) -> None:
        last = [line for line in traceback.splitlines()[1:] if not line.startswith(" ")]
        super().__init__(last[0].rpartition("ImpossibleScript: ")[2])
        self.traceback = traceback


class TooFewFailures(Rejected):
    def __init__(self, failures: int, undecided: int, runs: int, allowed: Number) -> None:
        super().__init__(
            f"{failures} of {runs} fresh runs failed, which does not show a chance above {float(allowed):.3g}"
        )
        self.suspicious = failures + undecided > allowed * runs


@dataclass(frozen=True)
class Refutation:
    """Evidence that has been checked, and what it showed."""

    attempt: Attempt  # of the seeds, the first that failed
    outcome: Outcome | None  # None for a certificate
    evidence: dict[str, Any]
    chance: Number | None = None  # at least this often the claim fails
    allowed: Number | None = None
    log_probability: float | None = None  # of a path that was not certain
    failures: int | None = None
    certificate: Certificate | None = None

    def witness(self) -> dict[str, Any]:
        worst, claim = self.outcome and self.outcome.worst, self.attempt.claim
        document = {
            "format": FORMAT,
            "kind": "witness",
            "claim": claim.id,
            "agent": claim.agent and claim.agent.name,
            "regime": self.attempt.regime,
            "case": self.attempt.scenario.to_json(),
            "evidence": self.evidence,
        }
        if worst and self.evidence["kind"] == "path":
            document |= {"measured": written(worst.low), "claimed": written(worst.claimed)}
        return document | {"digest": digest(document)}


def examine(claim: Claim, scenario: Scenario, evidence: dict[str, Any]) -> Refutation:
    """Work the evidence out from nothing, or raise ``Rejected``."""
    examiner = {"path": _path, "seeds": _seeds, "certificate": _certificate}[evidence["kind"]]
    return examiner(domain_of(claim).bind(claim), scenario, evidence)


def _path(claim: Claim, scenario: Scenario, evidence: dict[str, Any]) -> Refutation:
    replayed = domain_of(claim).replay(claim, scenario, evidence)
    outcome = trial(replayed)
    if replayed.answers.made != list(scenario.choices or ())[: len(replayed.answers.made)]:
        raise Rejected("the recorded choices do not fit the claim")
    _require_violation(outcome)
    if outcome.worst and not outcome.worst.exact:
        raise Rejected("the check used floats in an exact run: use verify.log, verify.sqrt and case.number")
    log_probability = replayed.log_probability()
    if log_probability is None:
        return Refutation(replayed, outcome, evidence, 1, outcome.allowed)
    if claim.probability:
        raise Rejected("one path that was not certain cannot refute a probabilistic claim")
    return Refutation(replayed, outcome, evidence, log_probability=log_probability)


def _seeds(claim: Claim, scenario: Scenario, evidence: dict[str, Any]) -> Refutation:
    """A run that outgrows the evidence's ``size`` is cut short, and counts only if it has failed by then."""
    runs, root, room = evidence["runs"], scenario.to_json(), min(evidence["size"], TRACE_SIZE)
    if not (claim.probability and runs in range(1, MAX_RUNS + 1)):
        raise Rejected("fresh seeds refute only a probabilistic claim")
    first, failures, undecided, departure = None, 0, 0, 0.0
    for i in range(runs):
        fresh = attempt(
            claim, replace(scenario, seed=derived_seed(root, runs, i), room=room), evidence["exact"]
        )
        outcome = trial(fresh)
        if outcome.state == "error":
            raise Raised(outcome.reason)
        failures += outcome.state == "violated"
        undecided += outcome.state in ("straddles", "skipped")
        departure = max(departure, fresh.coverage.departure)
        first = first or ((fresh, outcome) if outcome.state == "violated" else None)
    chance = lower_bound(failures, runs, REFUTATION_ALPHA) - departure
    allowed = claim.probability(fresh.setting)
    if not (first and chance > allowed):
        raise TooFewFailures(failures, undecided, runs, allowed)
    return Refutation(*first, evidence, chance, allowed, failures=failures)


def _certificate(claim: Claim, scenario: Scenario, evidence: dict[str, Any]) -> Refutation:
    if not (claim.certificate and claim.probability):
        raise Rejected("the claim has no certificate")
    exact = attempt(claim, scenario, exact=True)
    try:
        allowed, certificate = premises(exact), claim.certificate(exact.case())
    except Unmet as premise:
        raise Rejected(f"the certificate needs {premise}") from None
    except (Exception, SystemExit) as error:
        raise Raised(traceback_of(error)) from None
    if not certificate.failure_probability > allowed:
        raise Rejected("the certified chance of failure is no more than is claimed")
    return Refutation(
        exact, None, evidence, certificate.failure_probability, allowed, certificate=certificate
    )


def _require_violation(outcome: Outcome) -> None:
    if outcome.state == "error":
        raise Raised(outcome.reason)
    if outcome.state == "unmet":
        raise Rejected(f"the claim needs {outcome.reason}")
    if outcome.state != "violated":
        raise Rejected(outcome.reason or "the claim is not violated")
