"""Claims that hide a constant."""

import math

import numpy as np
import pytest

import verify
from tests.search.lemmas import plain, searched
from verify import at_most, claim, log, power, require, sqrt
from verify.planning import solve
from verify.search.growth import grows_as_a_power

X = np.geomspace(1e5, 1e8, 7)


@pytest.mark.parametrize(
    ("ratios", "grows"),
    [
        (X**0.25, True),
        (np.sqrt(X) / np.log(X), True),
        (X * np.log(X) ** 2, True),
        (X**0.15, False),
        (np.log(X) ** 6, False),
        (np.log(X / 1e4) ** 2, False),
        (X / (X + 1e7), False),
    ],
)
def test_a_power_is_told_from_a_logarithm(ratios, grows):
    assert grows_as_a_power(X, ratios) == grows


def test_a_lost_power_diverges_with_its_exponent_its_family_and_a_figure(tmp_path):
    @claim("c", domain="plain", up_to="logs")
    def lost(case):
        n = case.real(1, math.inf)
        yield at_most(power(n, case.number(3) / 4), 10**6 * sqrt(n))

    entry = verify.audit(claims=lost, effort=0.3, out=tmp_path)["c"]
    found = entry["divergence"]
    assert (entry["verdict"], found["variable"], found["exponent"]) == ("diverges", "n", pytest.approx(0.25))
    assert all(ratio == pytest.approx(n**0.25 / 10**6) for n, ratio in found["points"])
    assert "multiply n by t" in found["family"] and (tmp_path / entry["figures"][0]).exists()
    assert "no proof" in (tmp_path / "report.html").read_text("utf-8")


def large_constant(case):
    n = case.real(1, math.inf)
    yield at_most(10**9 * n, n)


def logarithms(case):
    n = case.real(2, math.inf)
    yield at_most(log(n / case.setting.delta) ** 4, 1)


def slow_to_reach_its_bound(case):
    """For a large h, the ratio rises over every decade of n that is searched."""
    n, h = case.real(1, math.inf), case.real(1, math.inf)
    yield at_most(n, n + h * h)


@pytest.mark.parametrize("check", [large_constant, logarithms, slow_to_reach_its_bound])
@pytest.mark.slow
def test_what_is_no_lost_power_holds(check):
    assert plain(check, up_to="logs", effort=0.3)["verdict"] == "held"


def test_the_constant_may_depend_on_what_is_not_a_limit():
    def check(case):
        n, d = case.real(1, math.inf), case.real(1, math.inf)
        yield at_most(d * n, n)

    assert plain(check, up_to="constant", limits=["n"], effort=0.3)["verdict"] == "held"
    assert plain(check, up_to="constant", limits=["d"], effort=0.3)["divergence"]["variable"] == "d"
    mistyped = plain(check, up_to="constant", limits=["D"], effort=0.02)
    assert mistyped["errors"] == ["limits names D, but the claim's variables are d and n\n"]


def test_a_family_may_run_along_the_edge_of_a_premise():
    def check(case):
        n, q = case.real(1, math.inf), case.real(0, 1)
        require(n * q >= 10 * log(n + 1))
        yield at_most(1 / q, sqrt(n))

    assert plain(check, up_to="logs", effort=0.5)["verdict"] == "diverges"


@pytest.mark.parametrize(
    ("measure", "variable"),
    [
        (lambda case, V: V.max(), "1/(1−γ)"),
        (lambda case, V: V.sum() * (1 - case.setting.gamma), "N"),
        (lambda case, V: case.mdp.R.sum() / case.mdp.N, "K"),
    ],
)
def test_each_variable_of_an_mdp_can_be_the_one_that_grows(measure, variable):
    def check(case):
        yield at_most(measure(case, solve(case.mdp.P, case.mdp.R, case.setting.gamma).V), case.setting.rmax)

    found = searched(check, up_to="constant", any_vmax=True, effort=0.5)["divergence"]
    assert (found["variable"], found["exponent"]) == (variable, pytest.approx(1, abs=0.05))


@pytest.mark.slow
def test_the_rate_of_theorem_1_lacks_a_power_of_epsilon():
    found = verify.audit(only="theorem-1-order", effort=0.5)["theorem-1-order"]["divergence"]
    assert (found["variable"], found["exponent"]) == ("Vmax/ε", pytest.approx(1, abs=0.1))


def test_a_bounded_variable_is_a_limit_only_if_it_is_named():
    def check(case):
        error = case.real(0, 1)
        yield at_most(sqrt(error), error)

    unnamed = plain(check, up_to="constant", effort=0.1)
    assert unnamed["verdict"] == "vacuous" and "limits=" in unnamed["parts"][0]["lacks"]
    named = plain(check, up_to="constant", limits=["error"], effort=0.1)
    assert named["divergence"]["exponent"] == pytest.approx(0.5, abs=0.01)
