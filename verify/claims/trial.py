"""Try one claim on one case."""

import math
import traceback
from dataclasses import replace
from functools import partial
from itertools import dropwhile
from pathlib import Path

import numpy as np

from verify.arithmetic.judgement import Judgement
from verify.base.errors import AgentError, InputError
from verify.base.numbers import Number, to_float
from verify.base.user_code import is_harness_file, is_users_frame, place_of
from verify.base.work import counting_lines
from verify.claims.attempt import Attempt
from verify.claims.claim import Checks
from verify.claims.comparison import Beyond, Checking, Comparison, Unmet, collect, require
from verify.claims.means import averaged
from verify.claims.nearness import NO_RATIO
from verify.claims.outcome import UNMET, Observation, Outcome
from verify.claims.passes import judged

HINTS = {"is read-only": "work on a .copy()"}  # for an error whose message has these words


def trial(attempt: Attempt) -> Outcome:
    outcome = judged(partial(one_pass, attempt), lambda: attempt.unit)
    # A violation with a reason is ambiguous. The search is shown it in floats, and checked numbers doubt it.
    is_ambiguous = outcome.state == "violated" and outcome.reason and attempt.arithmetic.is_sure
    return replace(outcome, state="straddles") if is_ambiguous else outcome


def one_pass(attempt: Attempt, judgement: Judgement) -> Outcome:
    attempt.begin()
    checking, late = Checking(is_rate=bool(attempt.claim.up_to)), ""
    try:
        with np.errstate(all="ignore"), attempt.arithmetic.following(*attempt.code, judgement=judgement):
            allowed = counting_lines(premises, attempt)
            checking.premises_met, checking.axes = 1, attempt.axes
            check = partial(averaged if attempt.claim.expectation else _checked, attempt)
            comparisons = counting_lines(collect, check, checking)
    except Unmet as premise:
        if not (comparisons := [c for c in checking.made if c.state == "violated"]):
            return _no_evidence(attempt, str(premise), checking.premises_met)
        late = _too_late(comparisons[0], premise)
    except Beyond as why:
        return Outcome("skipped", str(why))
    except MemoryError:
        return Outcome("skipped", "the case does not fit in memory")
    except (Exception, SystemExit) as error:
        return Outcome(
            "error", traceback_of(error), error=None if isinstance(error, InputError) else type(error)
        )
    finally:
        attempt.shown.finish()
    return _summed_up(attempt, comparisons, allowed, checking.premises_met, late)


def _checked(attempt: Attempt) -> Checks:
    return attempt.claim(attempt.case())


def _summed_up(
    attempt: Attempt, comparisons: list[Comparison], allowed: Number | None, met: int, late: str
) -> Outcome:
    if violated := [c for c in comparisons if c.state == "violated"]:
        widest = max(violated, key=lambda c: c.excess)
        size = min(abs(to_float(widest.low)), abs(to_float(widest.claimed)))
        closeness = max(math.log(min(c.ratio or 1e6, 1e300)) if c.low > 0 else 0 for c in violated)
        return Outcome("violated", late, violated[0], allowed, closeness, widest.excess, size)
    for comparison in comparisons:
        if comparison.state == "straddles" and attempt.runner.is_unsettled:
            return _no_evidence(attempt, "a run that settles, or that is long enough to reach the bound")
        if comparison.state == "straddles":
            return Outcome("straddles", "", comparison, allowed, NO_RATIO)
    if stopped := attempt.runner.stopped:  # The rest of the run might have broken the claim.
        return Outcome("skipped", stopped)
    held = [comparison for comparison in comparisons if comparison.state == "held"]
    gap = min((comparison.gap for comparison in comparisons), default=math.inf)
    if lacking := attempt.runner.lacks if held else "a case that could break the bound":
        return replace(_no_evidence(attempt, lacking, met + 1), gap=gap)
    worst = max(held, key=lambda c: -math.inf if (ratio := c.ratio) is None else ratio)
    return Outcome("held", "", worst, allowed, max(c.closeness for c in held), gap=gap)


def _too_late(violated: Comparison, premise: Unmet) -> str:
    frames = [f for f in traceback.extract_tb(premise.__traceback__) if not is_harness_file(f.filename)]
    line = "".join(f" at line {f.lineno} of {Path(f.filename).name}" for f in frames[-1:])
    return (
        f"the at_most at {violated.line} is violated, and only then does the require{line} leave the case "
        "out. If that is a premise of both, put it first. If it is not, write it as an if"
    )


def premises(attempt: Attempt) -> Number | None:
    """Require what every claim does, and return the failure probability that this one allows."""
    attempt.require_premises()
    if attempt.claim.leaves_to_chance and (scenario := attempt.scenario).steered:
        require(scenario.picks_samples or scenario.is_weighted, "a path from the MDP's own law")
    if attempt.claim.probability is None:
        return None
    require((allowed := attempt.claim.probability(attempt.setting)) < 1, "a failure probability below 1")
    return allowed


def observe(attempt: Attempt, outcome: Outcome | None = None) -> Observation:
    outcome = outcome or trial(attempt)
    seen = Observation(outcome.state, outcome.reason, attempt.regime, **attempt.runner.coverage._asdict())
    seen.departure, seen.steered, seen.asks = (
        attempt.runner.departure,
        attempt.scenario.steered,
        attempt.has_asked,
    )
    if outcome.state == "straddles" and outcome.reason:
        seen.case = "\n".join(attempt.in_words())
    if worst := outcome.worst:
        seen.variables, seen.has_chance = (
            attempt.variables(),
            bool(outcome.allowed is not None and attempt.has_chance),
        )
        seen.ratio, seen.where = worst.ratio, worst.where
        seen.low, seen.high, seen.claimed = map(to_float, (worst.low, worst.high, worst.claimed))
        seen.allowed = None if outcome.allowed is None else to_float(outcome.allowed)
    return seen


def _no_evidence(attempt: Attempt, premise: str, met: int = 0) -> Outcome:
    if attempt.runner.stopped:
        return Outcome("skipped", attempt.runner.stopped)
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
