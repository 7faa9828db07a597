"""Tell a true violation from rounding, by trying the case again in checked numbers."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from verify.arithmetic.arithmetics import CHECKED
from verify.base.work import SECOND, Meter, TooCostly
from verify.claims.attempt import Attempt
from verify.claims.outcome import Outcome
from verify.claims.runner import LeftOut
from verify.claims.trial import trial
from verify.domains import attempt

CHECKED_LINE = 12  # the work of a claim's line in checked numbers
TOO_LARGE = "the case is too large to run in checked numbers"


class Rechecked(NamedTuple):
    attempt: Attempt
    outcome: Outcome
    work: float = 0.0
    is_beyond: bool = False  # checked numbers could not be afforded, or could not tell


def is_wide(tried: Attempt, outcome: Outcome) -> bool:
    """Whether floats are unlikely to be the cause of a violation. Only a run's count is truly infinite."""
    return outcome.is_wide(tried.unit) and (outcome.excess < math.inf or tried.ran) and not outcome.reason


def needs_checking(tried: Attempt, outcome: Outcome) -> bool:
    return outcome.may_be_rounding or (outcome.state == "violated" and not is_wide(tried, outcome))


def in_checked_numbers(tried: Attempt, cap: float = 20 * SECOND) -> Rechecked:
    """The same try. A list of answers is taken whole, as floats may have stopped before its end."""
    checked = attempt(
        tried.claim, tried.scenario if tried.answers.are_listed else tried.as_scenario(), CHECKED
    )
    checked.reach = tried.reach
    return within_means(checked, cap if tried.is_affordable else 0)


def is_claims_own_rounding(tried: Attempt, cap: float = 3 * SECOND) -> bool:
    """Whether a violation goes away when the claim is judged on the very run that floats have made."""
    checked = attempt(tried.claim, tried.as_scenario(), CHECKED)
    checked.borrow_run(tried)
    return within_means(checked, cap).outcome.state in ("held", "unmet")


def within_means(checked: Attempt, cap: float) -> Rechecked:
    """Make an attempt in checked numbers. If that cannot be done, it is skipped and the reason says why."""
    outcome = Outcome("skipped", TOO_LARGE)
    with suppress(TooCostly, LeftOut), Meter(checked.claim.check, cap, CHECKED_LINE) as meter:
        outcome = trial(checked) if cap else outcome
    if outcome.error and issubclass(outcome.error, OverflowError):
        outcome = Outcome("skipped", TOO_LARGE)
    return Rechecked(checked, outcome, meter.spent, outcome.state == "skipped")


def recheck(tried: Attempt, outcome: Outcome, cap: float = 20 * SECOND) -> Rechecked:
    """What checked numbers give. If they cannot say, a violation is in doubt and an overflow is skipped."""
    checked = in_checked_numbers(tried, cap)
    found, unchanged = checked.outcome, checked._replace(attempt=tried, outcome=outcome)
    if outcome.state == "error":
        is_undefined = found.is_undefined and (
            found.state == "violated" or outcome.error is ZeroDivisionError
        )
        if found.state == "error" or is_undefined:
            return unchanged
        if checked.is_beyond:
            return unchanged._replace(outcome=Outcome("skipped", f"floats gave out, and {found.reason}"))
    if found.state not in ("error", "skipped"):
        return checked
    if outcome.state != "violated":
        return unchanged
    return unchanged._replace(
        outcome=replace(outcome, state="straddles", reason=outcome.reason or unconfirmed(found))
    )


def unconfirmed(checked: Outcome) -> str:
    """Why a violation in floats is not confirmed by what checked numbers gave."""
    if checked.state == "error":
        return f"it is violated in floats, but checked numbers gave {checked.reason.splitlines()[-1]}"
    if checked.state == "skipped":
        return f"it is violated in floats, but {checked.reason}"
    return "it is violated by a run in floats, but not by that run in checked numbers, where ties are exact"
