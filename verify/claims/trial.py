"""Try one claim on one case."""

import math
import traceback
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import chain, dropwhile, repeat
from pathlib import Path
from typing import Literal

import numpy as np
from msgspec import Struct

from verify.base.arithmetic import Number, to_float
from verify.base.errors import AgentError, InputError
from verify.base.functions import more_digits, precise, short_powers
from verify.base.user_code import is_harness_file, is_users_frame, place_of
from verify.claims.comparison import NO_RATIO, Beyond, Checking, Comparison, Unmet, collect, require
from verify.claims.domain import Attempt

State = Literal["violated", "straddles", "held", "unmet", "skipped", "error"]

UNMET = -1000.0  # the closeness of a case that meets no premise
FAINT = 1e-20  # an excess in fractions below this is checked with more digits
HINTS = {  # for an error whose message has these words
    "type Fraction": "the numbers are fractions here: verify.log and verify.sqrt take those too",
    "pyobject": "the numbers are fractions here, which Numba cannot take: call the function's .py_func",
    "is read-only": "work on a .copy()",
}


@dataclass(frozen=True)
class Outcome:
    state: State
    reason: str = ""  # the premise that is unmet, what could not be afforded, or the traceback
    worst: Comparison | None = None
    allowed: Number | None = None  # the failure probability that is claimed
    closeness: float = UNMET  # what the search climbs on
    excess: float = 0.0  # of a violation, the most by which a bound is passed
    size: float = 0.0  # and the size of the numbers there
    is_arithmetic_error: bool = False  # floats may be the cause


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
    steered: bool = False
    asks: bool = False  # the claim asked for a value, and so has something that a search could vary
    variables: dict[str, list[float]] = {}  # as ``Attempt.variables`` gives them, if the premises were met


def trial(attempt: Attempt) -> Outcome:
    checking = Checking(is_rate=bool(attempt.claim.up_to))
    try:
        with np.errstate(all="ignore"), precise(), short_powers() if attempt.exact else nullcontext():
            allowed = premises(attempt)
            checking.premises_met += 1
            comparisons = collect(lambda: attempt.claim(attempt.case()), checking)
            if attempt.exact and any(c.state == "violated" and _is_faint(c) for c in comparisons):
                comparisons = _less_rounding(attempt, comparisons)
    except Unmet as premise:
        return _no_evidence(attempt, str(premise), checking.premises_met)
    except Beyond as why:
        return Outcome("skipped", str(why))
    except MemoryError:
        return Outcome("skipped", "the case does not fit in memory")
    except (Exception, SystemExit) as error:
        is_arithmetic = isinstance(error, ArithmeticError | ValueError) and not isinstance(error, InputError)
        return Outcome("error", traceback_of(error), is_arithmetic_error=is_arithmetic)
    if violated := [c for c in comparisons if c.state == "violated"]:
        widest = max(violated, key=lambda c: c.excess)
        size = min(abs(to_float(widest.low)), abs(to_float(widest.claimed)))
        closeness = max(math.log(min(c.ratio or 1e6, 1e300)) if c.low > 0 else 0 for c in violated)
        return Outcome("violated", "", violated[0], allowed, closeness, widest.excess, size)
    for comparison in comparisons:
        if comparison.state == "straddles" and attempt.unsettled:
            return _no_evidence(attempt, "a run that settles, or that is long enough to reach the bound")
        if comparison.state == "straddles":
            return Outcome("straddles", "", comparison, allowed, NO_RATIO)
    held = [comparison for comparison in comparisons if comparison.state == "held"]
    if not held:
        return _no_evidence(attempt, "a case that could break the bound", checking.premises_met + 1)
    if lacking := attempt.lacks:
        return _no_evidence(attempt, lacking, checking.premises_met + 1)
    worst = max(held, key=lambda c: -math.inf if (ratio := c.ratio) is None else ratio)
    return Outcome("held", "", worst, allowed, max(c.closeness for c in held))


def _is_faint(comparison: Comparison) -> bool:
    return comparison.excess < FAINT * max(1, abs(to_float(comparison.claimed)))


def _less_rounding(attempt: Attempt, comparisons: list[Comparison]) -> list[Comparison]:
    """Logarithms and roots are rounded even here. An excess that more digits change is no violation."""
    attempt.start_again()
    with more_digits():
        finer = collect(lambda: attempt.claim(attempt.case()), Checking(is_rate=bool(attempt.claim.up_to)))

    def is_real(rough: Comparison, fine: Comparison) -> bool:
        excess, finer_excess = rough.low - rough.claimed, fine.low - fine.claimed
        return fine.state == "violated" and abs(excess - finer_excess) < excess / 100

    return [
        Comparison("held", 0, 0, 0) if c.state == "violated" and _is_faint(c) and not is_real(c, fine) else c
        for c, fine in zip(comparisons, chain(finer, repeat(Comparison("trivial"))), strict=False)
    ]


def premises(attempt: Attempt) -> Number | None:
    """Require what every claim does, and return the failure probability that this one allows."""
    attempt.require_premises()
    if attempt.claim.probability is None:
        return None
    require(attempt.scenario.picks_samples or not attempt.scenario.steered, "a path from the MDP's own law")
    require((allowed := attempt.claim.probability(attempt.setting)) < 1, "a failure probability below 1")
    return allowed


def observe(attempt: Attempt, outcome: Outcome | None = None) -> Observation:
    outcome = outcome or trial(attempt)
    seen = Observation(outcome.state, outcome.reason, attempt.regime, **attempt.coverage._asdict())
    seen.departure, seen.steered, seen.asks = attempt.departure, attempt.scenario.steered, attempt.has_asked
    if worst := outcome.worst:
        seen.variables = attempt.variables()
        seen.ratio, seen.where = worst.ratio, worst.where
        seen.low, seen.high, seen.claimed = map(to_float, (worst.low, worst.high, worst.claimed))
        seen.allowed = None if outcome.allowed is None else float(outcome.allowed)
    return seen


def _no_evidence(attempt: Attempt, premise: str, met: int = 0) -> Outcome:
    if attempt.stopped:
        return Outcome("skipped", attempt.stopped)
    return Outcome("unmet", premise, closeness=UNMET + min(met, 500))


def traceback_of(error: BaseException) -> str:
    """From the claim's own frame down, with files by name alone, so that it reads the same anywhere.

    An ``AgentError`` needs no traceback, since its message names the cause.
    """
    if isinstance(error.__cause__ or error.__context__, KeyboardInterrupt):  # Numba wraps a Ctrl-C so
        raise KeyboardInterrupt
    if isinstance(error, AgentError):
        return f"{error}\n"
    frames = list(traceback.extract_tb(error.__traceback__))
    frames = list(dropwhile(lambda frame: is_harness_file(frame.filename), frames)) or frames[-1:]
    lines = [
        f'  File "{Path(f.filename).name}", line {f.lineno}, in {f.name}\n    {f.line}\n' for f in frames
    ]
    message = "".join(traceback.format_exception_only(error)).rstrip()
    hints = [f" ({hint})" for word, hint in HINTS.items() if word in message]
    return "".join(["Traceback (most recent call last):\n", *lines, message, *hints, _callee(error), "\n"])


def _callee(error: BaseException) -> str:
    """If the claim called us and we called the user's code that raised, such as an agent, where that is."""
    frames = dropwhile(
        lambda each: is_harness_file(each[0].f_code.co_filename), traceback.walk_tb(error.__traceback__)
    )
    below = dropwhile(lambda each: not is_harness_file(each[0].f_code.co_filename), frames)
    places = [f" in {place_of(frame, line)}" for frame, line in below if is_users_frame(frame)]
    return "".join(places[-1:])
