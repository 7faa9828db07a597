"""Claims in ordinary Python that floats get wrong, each with the verdict that it must have."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import inf

import numpy as np
import pytest
from numba import njit
from scipy import integrate, linalg, special, stats

import verify
from tests.search.lemmas import plain, searched
from verify import Certificate, at_most, claim, exp, log, power, require

CANCELLED = 1 - math.cos(1e-5)
ROOT_TWO, GRID = 2**0.5, np.linspace(0, 1, 8)
TRUE, FALSE = [], []


def true(check):
    TRUE.append(check)
    return check


def false(check):
    FALSE.append(check)
    return check


def matrix(case, n):
    return np.array([[case.real(-1, 1) for _ in range(n)] for _ in range(n)])


@true
def tiny_logarithm(case):
    x = exp(-case.real(0, 600))
    yield at_most(x / 2, log(1 + x))


@true
def tiny_logarithm_by_math(case):
    x = math.exp(-case.real(0, 600))
    yield at_most(x / 2, math.log(1 + x))


@true
def huge_power(case):
    yield at_most([0.3678, power(1 - 10**-100, 10**100)], [(1 - 1e-100) ** 1e100, 0.3679])


@true
def ceiling(case):
    k = case.integer(1, 40)
    yield at_most([math.ceil(log(2**k) / log(2)), math.ceil(math.log(2**k) / math.log(2))], k)


@true
def irrational_end(case):
    x = case.real(0, math.sqrt(2))
    yield at_most(x * x - 2, 0)


@true
def irrational_constant_as_end(case):
    x = case.real(0, ROOT_TWO)
    yield at_most(x * x - 2, 0)


@true
def wrapping(case):
    n = case.integer(1, 10**4)
    yield at_most(n**6 / 6, (np.arange(1, n + 1) ** 5).sum())


@true
def overflow(case):
    v = np.array([case.real(0, 1000) for _ in range(2)], dtype=float)
    yield at_most(np.log(np.exp(v).sum()), v.max() + 1)


@true
def float_as_bool(case):
    x = case.real(0, 1)
    yield at_most(math.log(1 + x) > x, False)


@true
def telescoping_in_whole_numbers(case):
    n, total = case.integer(1, 300), 0.0
    for k in range(1, n + 1):
        total += 1 / (k * (k + 1))
    yield at_most(abs(total - n / (n + 1)), 0)


@true
def constants_of_the_file(case):
    yield at_most(CANCELLED, 1e-10 / 2)
    yield at_most(abs(GRID * 7 - np.arange(8)), 0)


@cache
def harmonic(n):
    return sum(1 / k for k in range(1, n + 1))


@true
def cached_helper(case):
    n = case.integer(2, 200)
    yield at_most(abs(harmonic(n) - harmonic(n - 1) - 1 / n), 0)


@true
def machine_epsilon(case):
    v = np.array([0, -case.integer(1, 1000)])
    yield at_most(np.logaddexp.reduce(v) <= 0, np.finfo(float).eps)


@true
def masked_nan(case):
    p = case.simplex(3)
    yield at_most(-np.where(p > 0, p * np.log(p), 0).sum(), np.log(3))


@true
def caught_division(case):
    x = case.real(0, 1)
    try:
        share = x / x
    except ZeroDivisionError:
        share = 1
    yield at_most(share, 1)


@true
def negated_comparison(case):
    p = case.simplex(2)
    yield at_most(int((p[0] <= 1).all() and not ~(p[0] <= 1)) * -1, -1)


@true
def singular_gram(case):
    v = np.array([case.real(-1, 1) for _ in range(3)])
    yield at_most(0, np.linalg.eigvalsh(np.outer(v, v)))


@true
def singular_gram_by_scipy(case):
    v = np.array([case.real(-1, 1) for _ in range(3)])
    yield at_most(0, linalg.eigvalsh(np.outer(v, v)))


@true
def cancelled_tail(case):
    x = case.real(1, 30)
    yield at_most(x / (1 + x * x) * stats.norm.pdf(x), 1 - stats.norm.cdf(x))


@true
def saturated_tail(case):
    yield at_most(stats.norm.cdf(case.real(0, 20)) >= 1, False)


@true
def odd_integral(case):
    a = case.real(0, 3)
    yield at_most(abs(integrate.quad(lambda t: math.sin(t + a - a), -a, a)[0]), 0)


@true
def overflow_in_scipy(case):
    n = case.integer(1, 1000)
    yield at_most(special.factorial(n), n**n)


@true
def whole_number_beyond_numpy(case):
    n = case.integer(1, 200)
    yield at_most(np.log(2**n), n * 0.7)


@false
def literal(case):
    yield at_most(case.real(0, 1), 0.5)


@false
def root(case):
    x = case.real(0, 3)
    yield at_most(x, x**0.5)


@false
def math_log(case):
    x = case.real(0, 3)
    yield at_most(x / 2, math.log(1 + x))


@false
def numpy_log(case):
    x = case.real(0, 3)
    yield at_most(x / 2, np.log(1 + x))


@false
def product_of_norms(case):
    A, B = matrix(case, 2), matrix(case, 2)
    yield at_most(np.linalg.norm(A, 2) * np.linalg.norm(B, 2), np.linalg.norm(A @ B, 2))


@false
def spectral_radius(case):
    A = matrix(case, 3)
    yield at_most(np.linalg.norm(A, 2), np.abs(np.linalg.eigvals(A)).max() + 0.5)


@false
def faint_excess(case):
    x = case.real(0, 1e-5)
    yield at_most(exp(x), 1 + x)


@false
def faint_beside_a_large_number(case):
    m = case.integer(10**12, inf)
    yield at_most(m / 1 + 10, m)


@false
def faint_at_one_point(case):
    x = case.real(0.01, 1)
    yield at_most(-x * math.log(x), 0.36787944117)


@false
def underflow(case):
    n, e = case.integer(1000, inf), case.real(0.9, 1)
    yield at_most(math.exp(-n * e * e), math.exp(-2 * n * e * e))


@false
def both_overflow(case):
    x = case.real(1000, 2000)
    yield at_most(np.exp(2 * x), np.exp(x))


@false
def beyond_a_trillion(case):
    yield at_most(log(case.integer(1, inf)), 30)


@false
def beyond_the_floats(case):
    yield at_most(math.log(case.real(1, inf)), 1000)


@false
def whole_number_beyond_the_floats(case):
    yield at_most(math.log(math.log(case.integer(2, inf))), 8)


@false
def far_end_of_a_bounded_range(case):
    yield at_most(case.integer(1, 10**18), 10**18 - 1)


@false
def near_an_end(case):
    x = case.real(0, 1)
    require(x > 0)
    yield at_most(np.log(1 / x), 50)


@njit
def compiled_half(x):
    return 0.5 * x


@false
def compiled_helper(case):
    x = case.real(0, 1)
    yield at_most(x, compiled_half(x), where=f"x = {x:.3f}")


@pytest.mark.parametrize("check", TRUE)
def test_a_true_claim_holds(check):
    entry = plain(check, effort=0.1)
    assert entry["verdict"] == "held", (
        entry["texts"],
        entry["errors"],
        [p["doubts"] for p in entry["parts"]],
    )


@pytest.mark.parametrize("check", FALSE)
def test_a_false_claim_is_refuted_with_nothing_taken_on_trust(check):
    entry = plain(check, effort=0.1)
    assert entry["verdict"] == "refuted", (entry["errors"], [part["doubts"] for part in entry["parts"]])
    assert "trusts" not in entry["texts"][0]


def test_a_size_is_divided_exactly():
    entry = searched(lambda case: at_most(case.setting.N, case.setting.N / 2), effort=0.02)
    assert entry["verdict"] == "refuted" and "Measured 1, claimed at most 1/2." in entry["texts"][0]


def test_a_huge_power_is_right_outside_an_audit_too():
    assert float(power(1 - Fraction(1, 10**100), 10**100)) == pytest.approx(1 / math.e)


def test_a_witness_lies_surely_inside_an_irrational_range():
    entry = plain(lambda case: at_most(case.real(0, math.sqrt(2)) ** 2, 2 - 1e-12))
    assert 2 - Fraction(1, 10**12) < Fraction(entry["found"][0]["case"]["choices"][0]) ** 2 < 2


def test_a_faint_excess_is_stated():
    assert "That is too much by 10." in plain(faint_beside_a_large_number)["texts"][0]


def test_a_refutation_through_a_tie_says_so():
    entry = plain(lambda case: at_most(math.ceil(math.log(9) / math.log(3)), case.real(1, 2)))
    assert entry["verdict"] == "refuted" and "agree to 2,048 bits" in entry["texts"][0]


def test_a_tie_that_only_hides_a_tiny_number_refutes_nothing():
    entry = plain(lambda case: at_most(2, math.ceil(1 + math.exp(-case.real(10**5, 10**6)))), effort=0.05)
    assert entry["verdict"] == "inconclusive" and "bits are too few" in entry["parts"][0]["doubts"][0]


def test_a_refutation_names_the_call_that_it_trusts():
    def tail(case):
        n, e = case.integer(1, 1000), case.real(0, 0.5)
        yield at_most(stats.binom.sf(n * (0.5 + e), n, 0.5), math.exp(-4 * n * e * e))

    line = tail.__code__.co_firstlineno + 2
    assert (
        f"It trusts stats.binom.sf at line {line} of test_verdicts.py (from scipy)."
        in plain(tail)["texts"][0]
    )


def test_a_narrow_violation_that_rests_on_a_library_is_in_doubt_and_shown():
    def narrow(case):
        x = case.real(0.25, 0.25)
        yield at_most(special.erf(x), math.erf(x) * (1 - 1e-8))

    (part,) = plain(narrow, effort=0.02)["parts"]
    assert (part["verdict"], part["doubted_case"]) == ("inconclusive", "x = 0.25")
    assert "special.erf" in part["doubts"][0] and "too small" in part["doubts"][0]


LOST = """
from verify import at_most, claim, require

@claim("floats-only", domain="plain")
def floats_only(case):
    x = case.real(2, 3)
    yield at_most(len(x.hex()), 1)

@claim("late", domain="plain")
def late(case):
    x = case.real(0, 3)
    yield at_most(x, 1)
    require(x < 1)
"""


@pytest.mark.parametrize(
    ("id", "words"),
    [
        ("floats-only", ["violated in floats", "'hex'"]),
        ("late", ["at_most at line 12", "require at line 13"]),
    ],
)
def test_what_cannot_be_confirmed_is_shown_and_fails_the_command(id, words, tmp_path, mormax):
    (file := tmp_path / "lost.py").write_text(LOST)
    options = ["--claims", str(file), "--only", id, "--out", str(tmp_path / "out"), "--effort", "0.02"]
    code, printed, _ = mormax("audit", *options, "--jobs", "1", "--fail-on-refuted")
    assert code == 1 and all(
        word in " ".join(printed.split()) for word in ["Inconclusive", "The case is x = ", *words]
    )
    assert "The case that could not be confirmed" in (tmp_path / "out" / "report.html").read_text("utf-8")


@pytest.mark.parametrize(("chance", "words"), [(7, "no probability"), (0.9, "only 0 of"), (0.2, "only 0 of")])
def test_a_certificate_is_not_believed_against_the_runs(chance, words):
    options = {"probability": lambda s: 0.1, "certificate": lambda case: Certificate(chance, ["Trust me."])}
    result = verify.audit("coin", claims=claim("c", **options)(lambda case: at_most(0, 1)))
    assert not result.witnesses and result["c"]["status"] == "error" and words in result["c"]["errors"][0]


def test_a_tie_is_checked_on_a_named_mdp_too():
    faint = claim("c")(lambda case: at_most(case.setting.gamma + 1e-13, case.setting.gamma))
    assert verify.audit("coin", claims=faint).verdicts == {"c": "refuted"}


@pytest.mark.parametrize("probability", [None, lambda s: 0.1])
@pytest.mark.slow
def test_a_claim_is_judged_even_if_its_run_is_too_long_to_be(probability):
    def wraps(case):
        visits = case.run.visits.ravel()
        yield at_most(case.setting.T**4 / visits.size**3, (visits**4).sum())

    long = verify.example("chain:n=2", horizon=1, steps=10**6)
    options = {"domain": "episodic", "agent": "ucb-h", "examples": [long], "only_examples": True}
    assert not verify.audit(claims=claim("c", probability=probability, **options)(wraps)).witnesses


def test_the_last_digits_of_an_unknown_float_refute_nothing():
    total = 0.0
    for k in range(1, 10**5):
        total += 1 / (k * (k + 1))

    def check(case):
        yield at_most(abs(total - (1 - 1e-5)), 0)

    assert not plain(check, effort=0.02)["found"]


def test_a_probabilistic_claim_is_judged_in_checked_numbers():
    def wraps(case):
        heads = case.sample([0.5, 0.5], case.integer(10**4, 10**5))
        yield at_most(10**18, (heads**5).sum() * 10**3)

    def underflows(case):
        heads = case.sample([0.5, 0.5], case.integer(3000, 4000))[0]
        yield at_most(math.exp(-heads), math.exp(-1.5 * heads))

    assert plain(wraps, probability=lambda s: 0.01, effort=0.05)["verdict"] == "held"
    assert plain(underflows, probability=lambda s: 0.01, effort=0.05)["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("at_most(x, 0.5)", "refuted"),
        ("at_most(x / 2, np.linalg.det(np.diag([math.log(1 + x), 1])))", "refuted"),
        ("at_most(math.log(1 + x / 3) > x / 3, False)", "held"),
        ("at_most(math.exp(x / 10**6), 1 + x / 10**6)", "inconclusive"),
        ("at_most(1 + x / 10**6, math.exp(x / 10**6))", "held"),
        ("at_most(abs(sum(1 / (k * (k + 1)) for k in range(1, 300)) - 299 / 300), 0)", "inconclusive"),
    ],
)
def test_a_claim_with_no_source(body, verdict):
    names = {"at_most": at_most, "math": math, "np": np}
    exec(f"def check(case):\n    x = case.real(0, 3)\n    yield {body}", names)
    entry = plain(names["check"], effort=0.05)
    assert entry["verdict"] == verdict and all("source is not available" in text for text in entry["texts"])
    assert names["math"] is math


def test_the_user_s_code_is_put_back_even_after_an_error():
    def raises(case):
        yield at_most(CANCELLED / case.integer(0, 0) + harmonic(2), 1)

    before = raises.__code__, harmonic.__wrapped__.__code__, Fraction.__pow__
    assert "ZeroDivisionError" in plain(raises, effort=0.02)["errors"][0]
    assert before == (raises.__code__, harmonic.__wrapped__.__code__, Fraction.__pow__)
    assert type(CANCELLED) is type(harmonic(2)) is float


@dataclass
class Bonus:
    c: float

    def __call__(self, n):
        return self.c / n**0.5


def test_the_methods_that_a_dataclass_writes_are_not_trusted():
    def check(case):
        n = case.integer(1, 9)
        yield at_most(Bonus(2 + 1e-12)(n) ** 2, 4 / n)

    entry = plain(check, effort=0.05)
    assert entry["verdict"] == "refuted" and "trusts" not in entry["texts"][0]
