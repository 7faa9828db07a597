"""How far the search reaches, what it leaves alone, and what it makes of a find."""

import gc
from fractions import Fraction

import numpy as np
import pytest

import verify
from lemmas.mormax.rules import paper  # noqa: F401 (It is the paper of the claims in this file.)
from tests.search.lemmas import plain, searched
from verify import at_most, claim, require, sqrt
from verify.planning import solve

EXTREMES = {
    "tens of states": lambda case: case.mdp.N >= 30,
    "tens of actions": lambda case: case.mdp.K >= 30,
    "a wide row": lambda case: case.mdp.P.sizes.max() >= 30,
    "a γ near 1": lambda case: 1 - case.setting.gamma < 1.1e-6,
    "a tiny ε": lambda case: case.setting.epsilon < 1.1e-8 * case.setting.vmax,
    "a tiny probability": lambda case: case.mdp.P.prob.min() < 1.1e-12,
    "a tiny δ": lambda case: case.setting.delta < 1.1e-12,
    "a huge m": lambda case: case.setting.theory_m != case.setting.m > 10**11,
    "the last tie rule": lambda case: case.setting.ties == "last",
    "random ties": lambda case: case.setting.ties == "random",
}


@pytest.mark.parametrize("extreme", EXTREMES)
def test_each_extreme_is_reached_though_nothing_leads_there(extreme):
    entry = searched(lambda case: at_most(int(EXTREMES[extreme](case)), 0), any_m=True, any_vmax=True)
    assert entry["verdict"] == "refuted"


def test_it_climbs_toward_premises():
    def check(case):
        require(case.mdp.N >= 12)
        require(case.mdp.K >= 5)
        require(case.setting.gamma > 0.999)
        yield at_most(2, 1)

    assert searched(check, any_vmax=True, effort=1)["verdict"] == "refuted"


def test_what_the_user_fixes_stays_fixed():
    fixed = {"gamma": 0.8, "epsilon": 0.01, "delta": 0.05, "m": 7, "ties": "last"}

    def check(case):
        yield at_most(int(case.run.setting.ties != "last"), 0)

    entry = searched(check, any_m=True, parameters=fixed)
    assert entry["verdict"] == "held" and entry["searched"]["N"][1] > 4
    assert all(entry["searched"][name] == [fixed[name]] * 2 for name in ("gamma", "epsilon", "delta", "m"))


@pytest.mark.slow
def test_a_claim_that_runs_an_agent_goes_as_far_as_floats_resolve_and_says_so():
    entry = searched(lambda case: at_most(len(case.run.beliefs), 10**6), any_vmax=True, effort=0.6)
    assert entry["searched"]["epsilon/vmax"][0] < 1e-7 and 0.999 <= entry["searched"]["gamma"][1] < 1 - 2e-6
    assert "beyond what floats resolve" in entry["untested"][0]


def test_it_steers_a_run_down_an_unlikely_path():
    def accurate(case):
        run = case.run
        yield at_most(
            abs(run.miss(run.beliefs[-1], run.optimal.V)), case.setting.epsilon, among=run.beliefs[-1].known
        )

    entry = searched(accurate, agent="rmax", any_vmax=True, effort=0.5)
    exponent = float(entry["texts"][0].rpartition("10^(")[2].rstrip(")."))
    assert exponent < -20 and "m" not in entry["found"][0]["case"]["parameters"]


@pytest.mark.parametrize("seed", range(3))
def test_a_find_is_shrunk_to_few_states_and_round_numbers(seed):
    def narrow_values(case):
        V = solve(case.mdp.P, case.mdp.R, case.setting.gamma).V
        yield at_most(V.max() - V.min(), 50 * case.setting.rmax)

    (witness,) = searched(narrow_values, any_vmax=True, effort=1, parameters={"seed": seed})["found"]
    mdp = witness["case"]["mdp"]
    assert (len(mdp["states"]), len(mdp["edges"])) == (2, 2)
    assert Fraction(witness["case"]["parameters"]["gamma"]).denominator <= 1000


def test_a_constant_that_is_a_hundredth_too_small():
    def cauchy_schwarz(case):
        x = np.array([case.real(0, 1) for _ in range(12)])
        yield at_most(x @ np.arange(1, 13), case.number(0.99) * sqrt(650 * (x @ x)))

    assert plain(cauchy_schwarz, effort=1)["verdict"] == "refuted"


def test_one_seed_gives_one_result_whatever_else_is_audited():
    one = claim("one", domain="plain")(lambda case: at_most(case.simplex(5).max() * case.real(0, 1), 2))
    other = claim("other", any_m=True)(lambda case: at_most(len(case.run.updates), 10**4))
    options = {"search_only": True, "effort": 0.05}
    together = verify.audit(claims=[other, one], **options)
    for each in one, other:
        alone = verify.audit(claims=each, **options)[each.id]
        assert alone == together[each.id] | {"place": 0}
    assert verify.audit(claims=one, seed=1, **options)["one"] != together["one"]


def test_effort_scales_the_work_and_a_claim_that_falls_takes_less():
    def tried(bound, effort):
        return plain(lambda case: at_most(case.real(0, 1), bound), effort=effort)["tried"]

    assert tried(2, 0.2) / tried(2, 0.05) == pytest.approx(4, rel=0.1)
    assert tried(0.5, 0.2) < tried(2, 0.2) / 20


NEAR = "the search came within 0.25 of the bound, as measured ÷ claimed"


@pytest.mark.parametrize(
    ("options", "bound", "slack"),
    [
        ({}, 1, "tight"),
        ({}, 4, NEAR),
        (
            {"constant": (16, 1 / 2)},
            4,
            f"{NEAR}, so these cases would also pass with 1 in place of its constant 16",
        ),
    ],
)
def test_held_gives_the_closest_call_and_the_constant_that_would_do(options, bound, slack):
    def parabola(case):
        x = case.real(0, 1)
        yield at_most(4 * x * (1 - x), bound)

    closest = plain(parabola, **options)["closest"]
    assert closest == {"ratio": 1 / bound, "case": "x = 0.5", "slack": slack, "measured": 1, "claimed": bound}


@pytest.mark.parametrize("kind", [{}, {"up_to": "constant"}, {"probability": lambda setting: 0.9}])
@pytest.mark.parametrize("is_true", [True, False])
@pytest.mark.parametrize(
    "ask",
    [
        lambda case: case.real(0, 5e-323),
        lambda case: case.real(1e-320, 1),
        lambda case: case.real(0, case.real(0, 1) ** case.integer(1, 60)),
        lambda case: case.real(-1.7e308, 1.7e308),
        lambda case: case.integer(1, 10**299),
        lambda case: case.integer(1, 10**400),
    ],
)
@pytest.mark.slow
def test_a_range_may_end_at_the_edge_of_the_floats(ask, is_true, kind):
    def check(case):
        x, n = ask(case), case.integer(1, np.inf)
        return at_most((x != 0) * (1 if is_true else n), 2)

    verdict = plain(check, effort=0.05, **kind)["verdict"]
    assert verdict == "held" if is_true else verdict in ("refuted", "diverges")


def test_the_collector_of_garbage_is_left_as_it_was():
    before = gc.get_threshold()
    plain(lambda case: at_most(case.real(0, 1), 2), effort=0.01)
    assert gc.get_threshold() == before
