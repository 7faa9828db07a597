"""Claims with no MDP."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import chisquare, multinomial

import verify
from tests.search.lemmas import plain
from verify import at_most, claim, exp, log, power, require, sqrt
from verify.arithmetic.arithmetics import CHECKED, FLOATS
from verify.claims.scenario import Scenario
from verify.claims.trial import trial
from verify.domains import attempt


def test_finite_ends_are_included_and_nothing_lies_beyond_them():
    def inside(case):
        x, n = case.real(-1, Fraction(1, 3)), case.integer(3, 9)
        yield at_most([-1, x, 3, n], [x, case.number(1) / 3, n, 9])

    assert plain(inside, effort=0.05)["searched"] == {"x": [-1, 1 / 3], "n": [3, 9]}
    end = plain(lambda case: at_most(int(case.real(0, Fraction(1, 3)) == case.number(1) / 3), 0))
    assert end["found"][0]["case"]["choices"] == ["1/3"]


def test_values_come_in_the_arithmetic_of_the_case():
    seen = []

    @claim("c", domain="plain")
    def check(case):
        p, n = case.simplex(3), case.integer(1, 9)
        seen.append([case.real(0, 1), 1 / n, 2**-n, p[0], case.sample(p, n)[0] / n, case.setting.delta])
        return at_most(abs(p.sum() - 1), 1e-15)

    assert [trial(attempt(check, Scenario(), each)).state for each in (FLOATS, CHECKED)] == ["held"] * 2
    assert all(isinstance(x, float) for x in seen[0]) and all(isinstance(x, Fraction) for x in seen[1])


def test_samples_have_the_multinomial_law_and_every_seed_the_same_values():
    seen = []

    @claim("c", domain="plain", probability=lambda s: 0.5)
    def check(case):
        seen.append((case.real(0, 1), tuple(case.sample([0.5, 0.3, 0.2], 2))))
        return at_most(0, 1)

    for seed in range(1500):
        trial(attempt(check, Scenario(seed=seed)))
    assert len({x for x, _ in seen}) == 1
    outcomes, counts = np.unique([sample for _, sample in seen], axis=0, return_counts=True)
    assert chisquare(counts, 1500 * multinomial.pmf(outcomes, 2, [0.5, 0.3, 0.2])).pvalue > 1e-3


def test_a_pathwise_claim_gets_any_possible_sample_and_no_other():
    def all_heads(case):
        yield at_most(case.sample([case.number(1) / 1000, case.number(999) / 1000], 50)[0], 49)

    assert "probability 10^(-150)" in plain(all_heads)["texts"][0]
    assert plain(lambda case: at_most(case.sample([0, 1], 50)[0], 0), effort=0.02)["verdict"] == "held"


@pytest.mark.parametrize(
    ("check", "message"),
    [
        (
            lambda case: at_most(case.sample([0.5, 0.5], 3)[0], case.real(3, 4)),
            "before the first case.sample",
        ),
        (lambda case: at_most(case.sample([0.5, 0.6], 3)[0], 3), "sum to 1"),
        (lambda case: at_most(case.simplex(2.5), 1), "whole number"),
        (lambda case: at_most(case.mdp.N, 1), "no 'mdp'"),
        (lambda case: at_most(2, 1, scale=math.nan), "scale must be finite"),
        (lambda case: at_most(2, 1, scale=math.inf), "scale must be finite"),
    ],
)
def test_a_slip_in_the_claim_is_an_error_that_names_it(check, message):
    entry = plain(check, effort=0.02)
    assert entry["status"] == "error" and message in entry["errors"][0]


def identity(case):
    x, y = case.real(0, 10), case.real(0, 10)
    yield at_most(abs((x + y) ** 2 - x * x - 2 * x * y - y * y), 0)


def identity_of_logarithms(case):
    x = case.real(1, 100)
    yield at_most(abs(log(x * x) - 2 * log(x)) + abs(exp(log(x)) - sqrt(x) * power(x, case.number(1) / 2)), 0)


def overflowing(case):
    x = case.real(-math.inf, math.inf)
    yield at_most(1 + x, exp(x))


def huge_power(case):
    n, x = case.integer(10**9, 10**10), case.real(0, 1)
    yield at_most(1 - n * x, (1 - x) ** n)


@pytest.mark.parametrize("check", [identity, identity_of_logarithms, overflowing, huge_power])
def test_what_floats_get_wrong_is_settled_with_no_scale(check):
    assert plain(check, effort=0.1)["verdict"] == "held"


def test_a_violation_that_is_too_narrow_for_floats_to_trust_is_confirmed():
    def narrow(case):
        x = case.real(1, 2)
        yield at_most(x * x, 4 - case.number(1) / 10**8)

    assert plain(narrow)["verdict"] == "refuted"


def test_a_whole_number_goes_only_as_far_as_the_claim_can_afford():
    def reach(use):
        def check(case):
            n = case.integer(1, math.inf)
            yield at_most(use(n), n * n)

        return plain(check)["searched"]["n"][1]

    assert reach(lambda n: n) >= 10**12
    assert 10**4 < reach(lambda n: int(np.arange(n).sum())) < 10**6
    assert 100 < reach(lambda n: sum(k for k in range(n))) <= 10**5


def test_unmet_premises_are_vacuous():
    def check(case):
        require(case.real(0, 1) > 1, "x > 1")
        yield at_most(2, 1)

    assert plain(check, effort=0.02)["verdict"] == "vacuous"


def test_it_gets_a_figure_and_is_tried_even_beside_a_named_mdp(tmp_path):
    square = claim("square", domain="plain", quantity="x²")(lambda case: at_most(case.real(0, 1) ** 2, 1))
    entry = verify.audit("coin", claims=square, effort=0.02, out=tmp_path)["square"]
    assert entry["verdict"] == "held" and (tmp_path / entry["figures"][0]).stat().st_size
