"""Seeded random expressions, against mpmath and against identities."""

from random import Random

import mpmath
import numpy as np
import pytest
from mpmath import mpf

import verify
from tests.arithmetic.expressions import BITS, HEADER, POINTS, Undefined, as_mpf, expression
from verify.arithmetic.arithmetics import CHECKED
from verify.arithmetic.judgement import FIRST_BITS, TOP_BITS, Judgement
from verify.arithmetic.numbers import Ball, Exact, Unresolved
from verify.base.user_code import load_module


def centre_and_radius(x):
    if isinstance(x, Ball):
        return (mpmath.ldexp(*map(int, part.man_exp())) for part in (x.arb.mid(), x.arb.rad()))
    return as_mpf(x), mpf(0)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_each_ball_holds_the_value_that_mpmath_gives(seed, tmp_path):
    rng = Random(seed)
    expressions = [expression(rng, rng.randint(1, 4)) for _ in range(150)]
    functions = "".join(f"def f{i}(x, y):\n    return {each.text}\n" for i, each in enumerate(expressions))
    (file := tmp_path / "expressions.py").write_text(HEADER + functions)
    module, narrow = load_module(str(file)), 0
    for i, each in enumerate(expressions):
        for bits in (FIRST_BITS, FIRST_BITS, TOP_BITS):
            x, y, function = rng.choice(POINTS), rng.choice(POINTS), getattr(module, f"f{i}")
            with mpmath.workprec(BITS), np.errstate(all="ignore"):
                try:
                    truth = each.value({"x": as_mpf(x), "y": as_mpf(y)})
                    with CHECKED.following(function, judgement=Judgement(bits)) as judgement:
                        found = CHECKED.taken(function(Exact(x), Exact(y)))
                except (Undefined, ZeroDivisionError, Unresolved):
                    continue
                except ValueError:
                    assert judgement.tied, each.text
                    continue
                assert not judgement.trusted, each.text
                if not judgement.tied:
                    centre, radius = centre_and_radius(found)
                    slack = (1 + abs(truth)) * mpf(2) ** (-BITS // 2)
                    assert abs(centre - truth) <= radius + slack, (each.text, x, y)
                    narrow += radius <= abs(truth) * mpf(2) ** -200
    assert narrow > 200


TRUTHS = [  # for all real a and b
    "at_most(abs((a + b) - b - a), 0)",
    "at_most(abs(a * a - b * b - (a - b) * (a + b)), 0)",
    "at_most(2 * a * b, a**2 + b**2)",
    "at_most(1 + a, math.exp(a))",
    "at_most(abs(a) / (1 + abs(a)), math.log(1 + abs(a)))",
    "at_most(abs(np.log(np.exp(a)) - a), 0)",
    "at_most(math.sqrt(abs(a)) ** 2 > abs(a), False)",
    "at_most(math.ceil((a * 3 + 1) / 3 - a - 1 / 3), 0)",
    "at_most(np.log(np.exp([a, b]).sum()), max(a, b) + math.log(2))",
    "at_most(0, np.linalg.eigvalsh(np.outer([a, b, 1], [a, b, 1])))",
    "at_most(abs(np.linalg.det([[a, b], [3 * a, 3 * b]])), 0)",
    "at_most(np.mean([a, b]) ** 2, np.mean(np.square([a, b])))",
    "at_most(scipy.special.logsumexp([a, b]), max(a, b) + math.log(2))",
    "at_most(abs(scipy.stats.norm.cdf(a) + scipy.stats.norm.cdf(-a) - 1), 0)",
]
RANGES = ["0, 1", "-1, 1", "0, 1e-12", "1, inf", "-inf, inf", "0, math.pi", "500, 1000"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_a_claim_that_is_true_by_construction_is_never_refuted(seed, tmp_path):
    rng, claims = Random(seed), []
    for i, truth in enumerate(TRUTHS):
        lines = [f"x, y = case.real({rng.choice(RANGES)}), case.real({rng.choice(RANGES)})", "try:"]
        lines += [f"    a, b = {expression(rng, 2).text}, {expression(rng, 2).text}"]
        lines += [
            "except (ValueError, ZeroDivisionError):",
            "    return",
            "require(np.isfinite([a, b]).all())",
        ]
        body = "".join(f"    {line}\n" for line in [*lines, f"yield {truth}"])
        claims.append(f"@claim('c{i}', domain='plain')\ndef c{i}(case):\n{body}")
    imports = "import scipy.special, scipy.stats\nfrom verify import require\n"
    (file := tmp_path / "truths.py").write_text(HEADER + imports + "".join(claims))
    result = verify.audit(claims=file, effort=0.04, seed=seed)
    assert not result.witnesses, [claims[int(id[1:])] for id, v in result.verdicts.items() if v == "refuted"]
    assert list(result.verdicts.values()).count("held") > len(TRUTHS) / 2
