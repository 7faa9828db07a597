"""A refutation as plain text that can be checked by hand."""

import math
from collections.abc import Iterator

from verify.audits.statistics import REFUTATION_ALPHA
from verify.audits.witness import Refutation
from verify.base.text import written
from verify.claims.showing import shown


def explain(refutation: Refutation) -> str:
    attempt = refutation.attempt
    lines = attempt.describe(simulated=attempt.ran or bool(refutation.certificate))
    if attempt.shown:
        lines += ["", *(f"{name} = {shown(value)}" for name, value in attempt.shown.items())]
    return "\n".join([*lines, "", *_conclusion(refutation)])


def _conclusion(refutation: Refutation) -> Iterator[str]:
    chance, evidence = refutation.chance or 0, refutation.evidence
    if refutation.certificate:
        yield from refutation.certificate.argument
    if worst := refutation.outcome and refutation.outcome.worst:
        least = "" if worst.low == worst.high else "at least "
        where = f" ({worst.where})" if worst.where else ""
        yield f"Measured {least}{written(worst.low)}, claimed at most {written(worst.claimed)}{where}."
    if refutation.failures is not None:
        runs = f"{evidence['runs']} fresh runs in {'fractions' if evidence['exact'] else 'floats'}"
        yield f"That is the first of {refutation.failures} failures in {runs}."
        yield f"The next line holds with confidence 1 − {REFUTATION_ALPHA:g}."
    if refutation.allowed is not None:
        often = "1" if chance == 1 else f"at least {math.floor(chance * 10**4) / 10**4}"
        yield f"The claim fails with probability {often}; it allows {float(refutation.allowed):.3g}."
    elif refutation.log_probability is not None:
        exponent = refutation.log_probability / math.log(10)
        yield f"Any one path with these counts has probability 10^({exponent:.4g})."
    elif refutation.attempt.ran:
        yield "This path is certain."
