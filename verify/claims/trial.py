"""Try one claim on one case."""

import math
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec import Struct

from verify.base.arithmetic import Number
from verify.claims.comparison import Comparison, Unmet, collect, require
from verify.claims.domain import Attempt

State = Literal["violated", "straddles", "held", "unmet", "skipped", "error"]

HINTS = {  # for an error whose message has these words
    "type Fraction": "the numbers are fractions here: verify.log and verify.sqrt take those too",
    "pyobject": "the numbers are fractions here, which Numba cannot take: call the function's .py_func",
    "is read-only": "work on a .copy()",
}


@dataclass(frozen=True)
class Outcome:
    state: State
    reason: str = ""  # for the last three states: the premise, what could not be afforded, the traceback
    worst: Comparison | None = None
    allowed: Number | None = None  # the failure probability that is claimed


class Observation(Struct):
    """An outcome in floats, as it travels between processes and is saved."""

    state: State
    reason: str = ""
    regime: str = "any"
    ratio: float | None = None
    where: str = ""
    low: float = 0.0
    high: float = 0.0
    claimed: float = 0.0
    allowed: float | None = None
    known: int | None = None
    reachable: int | None = None
    departure: float = 0.0


def trial(attempt: Attempt) -> Outcome:
    try:
        allowed = premises(attempt)
        comparisons = collect(lambda: attempt.claim(attempt.case()))
    except Unmet as premise:
        return _no_evidence(attempt, str(premise))
    except (Exception, SystemExit) as error:
        return Outcome("error", traceback_of(error))
    for comparison in comparisons:
        if comparison.state == "violated":
            return Outcome("violated", worst=comparison, allowed=allowed)
    for comparison in comparisons:
        if comparison.state == "straddles" and attempt.unsettled:
            return _no_evidence(attempt, "a run that settles, or that is long enough to reach the bound")
        if comparison.state == "straddles":
            return Outcome("straddles", worst=comparison, allowed=allowed)
    held = [comparison for comparison in comparisons if comparison.state == "held"]
    if not held:
        return _no_evidence(attempt, "a case that could break the bound")
    if lacking := attempt.lacks:
        return _no_evidence(attempt, lacking)
    worst = max(held, key=lambda c: -math.inf if c.ratio is None else c.ratio)
    return Outcome("held", worst=worst, allowed=allowed)


def premises(attempt: Attempt) -> Number | None:
    """Require what every claim does, and return the failure probability that this one allows."""
    attempt.require_premises()
    if attempt.claim.probability is None:
        return None
    require(not attempt.scenario.steered, "a path drawn from the MDP's own law")
    require((allowed := attempt.claim.probability(attempt.setting)) < 1, "a failure probability below 1")
    return allowed


def observe(attempt: Attempt, outcome: Outcome | None = None) -> Observation:
    outcome = outcome or trial(attempt)
    seen = Observation(outcome.state, outcome.reason, attempt.regime, **attempt.coverage._asdict())
    if worst := outcome.worst:
        seen.ratio, seen.where = worst.ratio, worst.where
        seen.low, seen.high, seen.claimed = float(worst.low), float(worst.high), float(worst.claimed)
        seen.allowed = None if outcome.allowed is None else float(outcome.allowed)
    return seen


def _no_evidence(attempt: Attempt, premise: str) -> Outcome:
    if attempt.stopped:
        return Outcome("skipped", f"the run did not finish: {attempt.stopped}")
    return Outcome("unmet", premise)


def traceback_of(error: BaseException) -> str:
    """From the claim's own frame down, with files by name alone, so that it reads the same anywhere."""
    if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):  # Numba wraps a Ctrl-C so
        raise KeyboardInterrupt
    frames = list(traceback.extract_tb(error.__traceback__))
    while len(frames) > 1 and Path(frames[0].filename).parent == Path(__file__).parent:
        del frames[0]
    lines = [
        f'  File "{Path(f.filename).name}", line {f.lineno}, in {f.name}\n    {f.line}\n' for f in frames
    ]
    message = "".join(traceback.format_exception_only(error)).rstrip()
    hints = [f" ({hint})" for word, hint in HINTS.items() if word in message]
    return "".join(["Traceback (most recent call last):\n", *lines, message, *hints, "\n"])
