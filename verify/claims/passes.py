"""Go through a case as often as it takes to be sure of it. In floats that is once."""

from collections.abc import Callable
from dataclasses import replace

from verify.arithmetic.judgement import TOP_BITS, Judgement
from verify.arithmetic.numbers import central
from verify.base.numbers import to_float
from verify.base.text import first_few
from verify.claims.outcome import Outcome

NUDGES = (1, -1, 2, -2)
WIDE_MARGIN = 10**4  # a violation must outlast this many times the error that is usual in a library
UNRESOLVED = f"{TOP_BITS:,} bits are too few to judge it"
GUESSED = "it is violated by a hair, which rests on the last digits of a float that was made beforehand"
NEEDS_SOURCE = "the excess is too small to be sure of without the source: put the claim in a file"
TIE = f"It takes two numbers that agree to {TOP_BITS // 2:,} bits to be equal."


def judged(once: Callable[[Judgement], Outcome], unit: Callable[[], float]) -> Outcome:
    """``once`` makes one pass. The last that it makes is always the one whose outcome is given."""
    outcome = once(judgement := Judgement())
    if outcome.error is ZeroDivisionError and judgement.undefined:  # In floats it may have been NumPy's.
        outcome = once(judgement := _again(judgement, divides_by_zero=True))
    if judgement.tied or judgement.blurred or (judgement.undecided and outcome.state != "violated"):
        outcome = once(judgement := _again(judgement, bits=TOP_BITS))
    if judgement.undefined:
        outcome = replace(outcome, is_undefined=True)
    if outcome.state == "violated" and judgement.trusted:
        return _on_trust(outcome, judgement, once, unit)
    if outcome.state == "violated" and judgement.guessed:
        is_wide = once(_again(judgement, margin=WIDE_MARGIN)).state == "violated"
        once(_again(judgement))
        outcome = outcome if is_wide else replace(outcome, state="straddles", reason=GUESSED)
    is_lost = judgement.is_unsure or (judgement.vague and outcome.state != "violated")
    if is_lost and (outcome.state == "error" or not judgement.trusted):
        return Outcome("skipped", UNRESOLVED)
    return replace(outcome, provisos=(TIE,)) if judgement.tied else outcome


def _again(judgement: Judgement, **changes: int) -> Judgement:
    """A fresh one, to go the same way but for the changes."""
    return Judgement(**{"bits": judgement.bits, "divides_by_zero": judgement.divides_by_zero} | changes)  # type: ignore[arg-type]


def _on_trust(
    outcome: Outcome, judgement: Judgement, once: Callable[[Judgement], Outcome], unit: Callable[[], float]
) -> Outcome:
    """A violation that rests on a library's floats stands if it is finite, wide, and stable as they move."""
    trusted, doubt = first_few(judgement.trusted, 4, "; "), ""
    for nudge in NUDGES:
        other = once(_again(judgement, nudge=nudge))
        if other.state in ("error", "skipped"):
            doubt = "it could not be worked out once they were nudged"
        elif other.state != "violated" or not _is_as_large(other, outcome):
            once(_again(judgement))
            return Outcome("unmet", f"a case that the rounding in {trusted} does not decide")
    wide = once(_again(judgement, margin=WIDE_MARGIN))
    if wide.state != "violated":
        doubt = "the excess is too small to be sure of"
    elif judgement.unwatched and not outcome.is_wide(unit()):
        doubt, outcome = NEEDS_SOURCE, replace(outcome, lacks_source=True)
    if judgement.tied and judgement.extreme and not judgement.blurred:
        doubt = UNRESOLVED
    if judgement.unbounded and outcome.excess == float("inf"):
        doubt = "one of them is not finite"
    once(_again(judgement))
    if doubt:
        return replace(
            outcome, state="straddles", reason=f"it is violated if we trust {trusted}, but {doubt}"
        )
    provisos = [f"It trusts {trusted}. The violation is wide, and stays when those floats are nudged."]
    return replace(
        outcome, provisos=(*provisos, TIE) if judgement.tied and not judgement.blurred else tuple(provisos)
    )


def _is_as_large(other: Outcome, outcome: Outcome) -> bool:
    """An excess that a nudge changes by a tenth is made of rounding."""
    assert other.worst and outcome.worst
    new, old = (central(each.low - each.claimed) for each in (other.worst, outcome.worst))
    return new == old or bool(old and 0.9 < to_float(new / old) < 1.1)
