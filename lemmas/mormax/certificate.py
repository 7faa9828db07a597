"""Theorem 1 and Lemma 3 on the rare-state MDP, settled with no simulation and for every tie rule.

Nothing here uses the agent, an engine, an instrument or ``Setting``'s constants. The constants are worked
out again from the paper's formulas, in interval arithmetic, and every inequality is checked on intervals.
"""

import math
from decimal import ROUND_UP, Context
from fractions import Fraction
from textwrap import wrap

from flint import arb, ctx, fmpq

from verify import Case, Certificate, require


def too_many_mistakes(case: Case) -> Certificate:
    why = "The bad action loses 1. So from a step that is no mistake it comes next with chance at most ε/γ"
    return _certificate(case, "mistakes", 2 * case.setting.epsilon, why)


def too_many_escape_steps(case: Case) -> Certificate:
    why = (
        "An unknown pair is not nice. So from a step that is no escape step (or, if e_t also sees x_{t+1}, "
        "that follows none) it comes next with chance at most ε₁/Vmax"
    )
    return _certificate(case, "escape steps", case.setting.epsilon / 10, why)


@ctx.workprec(320)
def _certificate(case: Case, counted: str, calm: Fraction, why: str) -> Certificate:
    """``calm`` bounds the chance that the bad action comes next after an uncounted step in state 0."""
    q = _rare_state(case)
    m, b = _constants(real(case.setting.epsilon), real(case.setting.delta))
    n = math.ceil(Fraction(102, 100) * 2 * m / q)
    entries, mean = n * real(q), n * real(calm) + (b + 1) * real(q)
    require(mean < m and entries > 2 * m, "an ε at which the bound is small enough")
    early, few, many = 2 * real(q), entries / (entries - 2 * m) ** 2, mean / (m - mean) ** 2
    holds = early + few + many
    argument = [
        f"Call (1, 0) the bad action. The paper's m is {m:,}, and under either reading of its root the bound "
        f"is at most b = {b:,}. Nothing below depends on how ties are broken, or on another reading.",
        "1. Every first batch is accepted. After 2m steps in state 0 both its actions are known, and "
        "V(0) ≤ 1. From then on the good action, once known, has Q ≤ 3/2, and the unknown bad one has Q = 2. "
        f"Those 2m steps hold m entries to state 1 with chance at most 2q = {_shown(early)} (Markov). "
        "Otherwise the good action is taken at most m times before the bad one is known, so the first 2m "
        "entries hold m visits to the unknown bad action.",
        f"2. The entries among the first n = {n:,} steps in state 0 are Binomial(n, q). They are fewer than "
        f"2m with chance at most {_shown(few)} (Chebyshev).",
        f"3. {why} = {float(calm):.3g}; from any step, with chance at most q. With at most b {counted}, "
        f"the chances of the n steps add up to at most {_shown(mean / m)}·m. Then m of them come true with "
        f"chance at most {_shown(many)} (Chebyshev, for a martingale).",
        f"So there are at most b {counted} with chance at most {_shown(holds)}.",
    ]
    if q > calm:
        tail = b * real(q) / (m - b * real(q)) ** 2
        argument.append(
            "With ties to the lowest action, the first m entries all take the bad action, and every step in "
            "state 0 until then is counted. Their number is negative binomial, with mean "
            f"m/q = {float(m / q / b):.3g}·b. It is at most b with chance "
            f"P(Binomial(b, q) ≥ m) ≤ {_shown(tail)}."
        )
    lines = [line for paragraph in argument for line in wrap(paragraph, 100, subsequent_indent="   ")]
    return Certificate(1 - upper_end(holds), lines)


def _rare_state(case: Case) -> Fraction:
    """q, once the case is seen to be Mormax on the rare-state MDP."""
    mdp, s = case.mdp, case.setting
    require(case.agent == "mormax" and case.steps is None, "an endless run of Mormax")
    require(mdp.R.tolist() == [[0, 0], [0, 1]] and mdp.start[0] == 1, "the rare-state MDP")
    q = mdp.P.row(0, 0).get(1, 0)
    rows = [mdp.P.row(x, a) for x in (0, 1) for a in (0, 1)]
    require(rows == [{0: 1 - q, 1: q}] * 2 + [{0: 1}] * 2, "the rare-state MDP")
    require((s.gamma, s.vmax) == (Fraction(1, 2), 2), "γ = 1/2 and Vmax = 2")
    return q


def _constants(epsilon: arb, delta: arb) -> tuple[int, int]:
    """The paper's m, and Lemma 3's bound with the larger root, for N = K = 2, γ = 1/2 and Vmax = 2."""
    m = _sure_ceiling(7200 / epsilon**2 * (9216 / (delta * epsilon)).log())
    H = _sure_ceiling(2 * (10 / epsilon).log())
    require(H >= 3, "H ≥ 3")
    logarithm = (1920 / (delta * epsilon)).log()  # ln(1/δ₁)
    root = (12 * (10 / epsilon) * 4 * m * H * logarithm).sqrt()
    return m, math.floor(upper_end(48 * m * H**2 + 2 * H * root + 4 * H * logarithm))


def real(x: Fraction) -> arb:
    """An interval around x."""
    return arb(fmpq(*x.as_integer_ratio()))


def upper_end(x: arb) -> Fraction:
    mantissa, exponent = x.upper().man_exp()
    return int(mantissa) * Fraction(2) ** int(exponent)


def _sure_ceiling(x: arb) -> int:
    ceiling = math.ceil(upper_end(x))
    require(x > ceiling - 1, "an interval that lies between two whole numbers")
    return ceiling


def _shown(x: arb) -> str:
    """Three digits, rounded up."""
    return f"{Context(prec=3, rounding=ROUND_UP).divide(*upper_end(x).as_integer_ratio()):g}"
