"""Tell a true violation from rounding, by trying the case again in fractions."""

from typing import NamedTuple

from verify.base.work import SECOND, Meter, TooCostly
from verify.claims.domain import Attempt, NeedsInstruments
from verify.claims.trial import Outcome, trial
from verify.domains import attempt

WIDE = 1e-6  # an excess of this share of the numbers at hand is far beyond the rounding of floats
EXACT_LINE = 12  # the work of a claim's line in fractions
FLOATS_USED = "the check used floats in an exact run: use verify.log, verify.sqrt and case.number"
TOO_LARGE = "the case is too large to run in fractions"


class Settled(NamedTuple):
    attempt: Attempt
    outcome: Outcome
    work: float = 0.0


def is_wide(tried: Attempt, outcome: Outcome) -> bool:
    """Whether a violation in floats is too large for rounding to be a likely cause."""
    return outcome.state == "violated" and outcome.excess > WIDE * max(outcome.size, tried.unit)


def in_fractions(tried: Attempt, cap: float = 20 * SECOND) -> Settled:
    """The same try, exactly. If that cannot be done, the state is "straddles" and the reason says why."""
    exact = attempt(tried.claim, tried.as_scenario(), exact=True)
    try:
        with Meter(tried.claim.check, cap, EXACT_LINE) as meter:
            outcome = trial(exact) if tried.affordable else None
    except (TooCostly, NeedsInstruments):
        outcome = None
    if outcome is None or outcome.state == "skipped" or "\nOverflowError" in outcome.reason:
        return Settled(tried, Outcome("straddles", TOO_LARGE), meter.spent)
    if outcome.state == "violated" and outcome.worst and not outcome.worst.exact:
        return Settled(tried, Outcome("straddles", FLOATS_USED), meter.spent)
    return Settled(exact, outcome, meter.spent)


def needs_fractions(tried: Attempt, outcome: Outcome) -> bool:
    """Floats cannot be trusted with a narrow violation, or with an overflow, a NaN or the root of −1e-17."""
    return outcome.is_arithmetic_error or (outcome.state == "violated" and not is_wide(tried, outcome))


def settle(tried: Attempt, outcome: Outcome, cap: float = 20 * SECOND) -> Settled:
    """What fractions give. If they cannot say, a violation is in doubt and an overflow is skipped."""
    exact = in_fractions(tried, cap)
    if exact.outcome.state == "straddles" and exact.outcome.reason:
        if outcome.state == "error":
            return exact._replace(outcome=Outcome("skipped", f"floats gave out, and {exact.outcome.reason}"))
        reason = f"it is violated in floats, but {exact.outcome.reason}"
        return exact._replace(outcome=Outcome("straddles", reason, outcome.worst, outcome.allowed))
    if exact.outcome.state == "error" and outcome.state == "error":
        return Settled(tried, outcome, exact.work)
    if exact.outcome.state == "error" and not is_wide(tried, outcome):
        reason = f"it is just violated in floats, and fractions gave {exact.outcome.reason.splitlines()[-1]}"
        return Settled(tried, Outcome("straddles", reason, outcome.worst, outcome.allowed), exact.work)
    return exact
