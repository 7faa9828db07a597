import math
from fractions import Fraction

import numpy as np
import pytest

import verify
from lemmas.mormax.agent import Mormax
from lemmas.mormax.constants import make_sense
from verify import InputError, from_edges, load_mdp, run
from verify.agents.setting import configure
from verify.claims.built_in import built_in_paper

SIX_BY_TWO = from_edges([(x, a, (x + a) % 6, 1, a) for x in range(6) for a in range(2)], name="ring")


def setting(mdp=SIX_BY_TWO, **parameters):
    return configure(
        load_mdp(mdp) if isinstance(mdp, str) else mdp, Mormax.sample_size, built_in_paper(), **parameters
    )


@pytest.mark.parametrize("mdp", [SIX_BY_TWO, SIX_BY_TWO.exact()], ids=["floats", "exact"])
def test_the_constants_of_a_worked_case(mdp):
    s = setting(mdp, epsilon=0.1)
    assert (s.m, s.theory_m, s.H) == (533_778_504_548, 533_778_504_548, 139)
    worked = [20, Fraction(1, 50), Fraction(1, 2850), Fraction(1, 328_320_000), 684_012]
    assert [s.vmax, s.eps1, s.eps2, s.delta1, s.kappa] == (
        worked if s.exact else pytest.approx(worked, rel=1e-14)
    )


@pytest.mark.parametrize(("reading", "ratio"), [(None, 1e-3), ("root", 1e3)])
def test_the_bound_of_lemma_3(reading, ratio):
    logarithm, mNKH = math.log(328_320_000), 5 * 12 * 139
    bound = 12 * mNKH * 139 + 2 * 139 * math.sqrt(12 * ratio * mNKH * logarithm) + 4 * 139 * logarithm
    assert setting(epsilon=0.1, m=5, reading=reading).escape_bound == pytest.approx(bound, rel=1e-13)


def test_defaults():
    s = setting("riverswim")
    assert (s.gamma, s.delta, s.rmax, s.vmax, s.epsilon, s.ties) == (0.95, 0.1, 3000, 60_000, 300, "first")
    assert setting("riverswim", learn_rewards=True).rmax == 10_000


def test_a_hand_set_m_is_told_from_the_theorys():
    assert (setting(m=1e6).m, setting(m=1e23).m, setting(m=10**30).m) == (10**6, 10**23, 10**30)
    assert setting(m=7).theory_m == setting().m


@pytest.mark.parametrize(
    ("mdp", "given", "vmax", "bound"),
    [
        ("tight-cycle", {}, 2, "standard"),
        ("tight-cycle", {"vmax": 5}, 5, "standard"),
        ("tight-cycle", {"vmax": "tight"}, 4 / 3, "tight"),
        ("tight-cycle", {"vmax": 4 / 3}, 4 / 3, "tight"),
        ("coin", {"vmax": "tight"}, 2, "standard"),
        ("return-coin", {"vmax": "tight"}, 4 / 3, "tight"),
        ("return-coin", {"vmax": 1.25}, 1.25, "values-only"),
        ("return-coin", {"vmax": "tight", "reading": "vmax"}, 6 / 5, "values-only"),
    ],
)
def test_what_vmax_bounds(mdp, given, vmax, bound):
    for same in load_mdp(mdp), load_mdp(mdp).exact():
        s = setting(same, gamma=0.5, **given)
        assert (float(s.vmax), s.bound, s.regime) == (vmax, bound, bound)


def test_corners():
    assert setting("tight-cycle", gamma=0.001, epsilon=0.1).regime == "corner"
    assert make_sense(setting(epsilon=19)) and not make_sense(setting(epsilon=20))
    assert setting(epsilon=1e9).m == setting(epsilon=1e9).H == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("gamma", value) for value in (1, 0, -0.5, 1.5, math.nan, "0.9", 1 - 1e-16)),
        *(("epsilon", value) for value in (0, -1, math.nan, math.inf, 1e-40)),
        *(("delta", value) for value in (0, 1, -0.1, 2, math.nan)),
        *(("vmax", value) for value in (19.9, 0, -1, math.nan, math.inf, "loose")),
        *(("m", value) for value in (0, -3, 2.5, math.nan, math.inf, 1e31, "5")),
        ("ties", "lowest"),
        ("reading", "other"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=name) as refusal:
        setting(**{name: value})
    assert str(value) in str(refusal.value)


def test_a_vmax_below_the_optimum_is_refused_with_the_optimum():
    with pytest.raises(InputError, match=r"below the largest V\*, 1.33333"):
        setting("tight-cycle", gamma=0.5, vmax=1.3333)


def test_an_unknown_parameter_is_refused():
    with pytest.raises(InputError, match="'eps'"):
        setting(eps=0.1)


def test_floats_refuse_an_eps2_that_rounding_would_swamp():
    with pytest.raises(InputError, match="too near rounding"):
        verify.run(SIX_BY_TWO, epsilon=1e-9)
    assert setting(SIX_BY_TWO.exact(), epsilon=1e-9).tolerance == 0


@pytest.mark.parametrize("parameters", [{"gamma": 0.99999999}, {"gamma": 0.5, "epsilon": 1e-14}])
def test_floats_refuse_ties_that_could_cost_epsilon_at_any_m(parameters):
    with pytest.raises(InputError, match="too near rounding"):
        verify.run("lock:n=3", "rmax", m=1000, **parameters)


def test_an_audit_skips_what_a_run_refuses():
    few = verify.claim("few", any_m=True, agent="rmax")(lambda case: verify.at_most(case.run.mistakes, 1e9))
    entry = verify.audit("lock:n=3", claims=few, m=1000, gamma=0.99999999)["few"]
    assert entry["status"] == "skipped" and "too near rounding" in entry["skipped"][0]


def test_just_short_of_that_refusal_rmax_opens_the_lock():
    run = verify.run("lock:n=3", "rmax", m=1000, gamma=0.99999)
    assert run.settled and run.mistakes.high < math.inf


@pytest.mark.parametrize("call", [verify.run, verify.Online, verify.compare, verify.audit])
@pytest.mark.parametrize("rewards", [(1, 2, -1e20), (-1, -2, -1e20, -2e19)])
def test_a_shift_that_erases_the_other_rewards_is_refused_by_name(call, rewards):
    with pytest.raises(InputError, match=r"the reward -1e\+20 is too large"):
        call(from_edges([(0, a, 0, 1, reward) for a, reward in enumerate(rewards)]))


def test_a_shift_may_erase_a_reward_that_is_tiny_beside_the_others_and_fractions_lose_nothing():
    assert setting(from_edges([(0, a, 0, 1, r) for a, r in enumerate([-1, 1e-17, 5])])).rmax == 6
    exact = from_edges([(0, a, 0, 1, r) for a, r in enumerate([1, 2, -1e20])]).exact()
    assert setting(exact).rmax == 10**20 + 2


def test_a_remembered_setting_never_outlives_its_formula(monkeypatch):
    size = [5]

    class Mine(Mormax):
        sample_size = staticmethod(lambda s: size[0])

    def m(agent):
        return run("coin", agent, gamma=0.5, steps=1).setting.m

    assert m(Mine) == 5 and m("mormax") > 1000
    size[0] = 7
    monkeypatch.setattr(Mormax, "sample_size", staticmethod(lambda s: size[0]))
    assert m(Mine) == m("mormax") == 7
    size[0] = 9
    assert m("mormax") == 9


def test_two_runs_share_no_setting():
    first, second = (
        run("coin", "mormax", gamma=np.array(0.5) if i else 0.5, steps=1).setting for i in (0, 1)
    )
    assert first == second and first.kappa
    assert "kappa" not in vars(run("coin", "mormax", gamma=0.5, steps=1).setting)
