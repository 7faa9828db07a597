"""Episodic claims, from the search to a replay."""

from copy import deepcopy

import numpy as np
import pytest

import verify
from tests.oracles.episodes import staged_mdp
from tests.runs.stepwise.test_steps import QLearning
from verify import at_most, claim, sqrt
from verify.base.seeds import digest
from verify.report.findings import tally
from verify.report.proof import Proof


def episodic(id="c", **options):
    return claim(id, domain="episodic", **options)


def searched(check, **options):
    return verify.audit(claims=check, search_only=True, **{"effort": 0.2} | options)


def only_witness(result):
    (witness,) = result.witnesses.values()
    return witness


def resigned(witness, script):
    changed = deepcopy(witness)
    changed["evidence"]["script"] = script
    return changed | {"digest": digest({key: x for key, x in changed.items() if key != "digest"})}


@episodic()
def at_most_the_horizon(case):
    yield at_most(case.mdp.optimal.V.max(), case.setting.horizon)


@episodic(agent="ucb-h")
def always_optimistic(case):
    yield at_most(case.mdp.optimal.Q, case.run_with(c=case.real(0, 1)).Q)


@episodic(agent="ucbvi-doubling")
def always_optimistic_by_leaps(case):
    verify.require(case.setting.stationary)
    yield at_most(case.mdp.optimal.Q, case.run_with(scale=case.real(0, 1)).Q)


@pytest.mark.slow
def test_the_search_varies_the_horizon_and_the_length_unless_they_are_given():
    ranges = searched(at_most_the_horizon)["c"]["searched"]
    assert ranges["horizon"] == [1, 256] and ranges["T"][0] < 10 and ranges["T"][1] >= 10**12
    ranges = searched(at_most_the_horizon, steps=12, delta=0.5)["c"]["searched"]
    assert (ranges["horizon"], ranges["T"], ranges["delta"]) == ([1, 12], [12, 12], [0.5, 0.5])
    assert verify.audit(claims=at_most_the_horizon, horizon=7, effort=0.1)["c"]["searched"]["horizon"] == [
        7,
        7,
    ]


def test_a_slip_that_needs_stages_to_differ_is_found_and_shown():
    @episodic()
    def same_best_reward(case):
        yield at_most(
            case.mdp.R[0].max(), case.mdp.R[-1].max() / 2 + case.mdp.R[-1].min() + 1 / case.number(2)
        )
        yield at_most(case.mdp.R[-1].max(), case.mdp.R[0].max())

    replay = verify.replay(only_witness(searched(same_best_reward)), claims=same_best_reward)
    assert replay.confirmed and "Stage 0, counting from 0, is the same, but that" in replay.text
    assert "H = 2, episodes = 1," in replay.text


def test_another_mdp_has_stages_too():
    @episodic()
    def one_step_of_error(case):
        mdp, other = case.mdp, case.another_mdp()
        yield at_most(abs(mdp.optimal.V - other.optimal.V), abs(mdp.R - other.R).max() * mdp.horizon)

    replay = verify.replay(only_witness(searched(one_step_of_error)), claims=one_step_of_error)
    assert replay.confirmed and "other MDP is the same, but that" in replay.text


def test_a_path_of_single_steps_replays_and_cannot_be_forged():
    witness = only_witness(searched(always_optimistic))
    script, replay = witness["evidence"]["script"], verify.replay(witness, claims=always_optimistic)
    assert replay.confirmed and "Any one path with these counts has probability" in replay.text
    assert witness["case"]["steps"] <= 12
    for forged, why in [
        (script[:-1], "ends before the run"),
        ([*script, 0], "goes on after the run"),
        ([99, *script[1:]], "cannot come next"),
        (None, "ends before the run"),
    ]:
        replay = verify.replay(resigned(witness, forged), claims=always_optimistic)
        assert not replay.confirmed and why in replay.text


def test_a_path_of_leaps_replays_and_cannot_be_forged():
    witness = only_witness(searched(always_optimistic_by_leaps, effort=1))
    assert verify.replay(witness, claims=always_optimistic_by_leaps).confirmed
    script = deepcopy(witness["evidence"]["script"])
    script[0]["counts"][0] += 1
    assert not verify.replay(resigned(witness, script), claims=always_optimistic_by_leaps).confirmed


def test_the_user_s_options_stay():
    result = searched(always_optimistic, agent="ucb-h:c=100", effort=0.1)
    assert result.verdicts == {"c": "held"}


def test_a_lost_power_of_the_horizon_diverges():
    @episodic(up_to="constant")
    def root(case):
        yield at_most(case.mdp.optimal.V.max(), sqrt(case.setting.horizon))

    divergence = searched(root, effort=1)["c"]["divergence"]
    assert divergence["variable"] == "horizon" and divergence["exponent"] == pytest.approx(0.5, abs=0.05)


@pytest.mark.slow
def test_regret_that_is_still_linear_neither_diverges_nor_holds():
    """With so large a bonus the agent takes all actions in turn, for as long as any run lasts."""

    @episodic(agent="ucb-h:c=1e6", up_to="constant", limits=["T"])
    def root(case):
        yield at_most(case.run.regret, sqrt(case.setting.T))

    assert searched(root, effort=0.3).verdicts == {"c": "inconclusive"}


@pytest.mark.slow
def test_the_worst_regret_grows_as_the_root_of_t_and_not_as_its_logarithm():
    def rate(growth):
        @episodic(agent="ucb-h", up_to="logs", probability=lambda s: s.delta)
        def check(case):
            s = case.setting
            yield at_most(case.run.regret, s.horizon**3 * s.N * s.K * growth(s.T / s.delta))

        return searched(check, effort=1)["c"]

    assert rate(sqrt)["verdict"] == "held"
    divergence = rate(verify.log)["divergence"]
    assert divergence["variable"] == "T" and 0.35 < divergence["exponent"] < 0.5


def test_a_named_mdp_is_tried_alone_and_its_rewards_are_mapped():
    result = verify.audit("riverswim", claims=at_most_the_horizon, horizon=6)
    assert result.verdicts == {"c": "held"} and result["c"]["searched"]["T"] == [6000, 6000]
    assert result.document["mdps"][0]["notes"] == ["Mean rewards, from 0 to 3000, were mapped onto [0, 1]."]
    assert verify.audit(staged_mdp(0), claims=at_most_the_horizon)["c"]["searched"]["horizon"] == [3, 3]


def test_a_discounted_claim_on_a_step_agent_is_refuted_by_a_path():
    @claim("c", agent=QLearning, any_vmax=True)
    def optimism(case):
        yield at_most(case.run.optimal.Q, case.run.Q, scale=case.setting.vmax)

    witness = only_witness(searched(optimism, steps=20))
    assert len(witness["evidence"]["script"]) == 21 and verify.replay(witness, claims=optimism).confirmed


def test_a_report_names_an_agent_that_is_not_the_paper_s_and_an_open_count_is_no_evidence():
    result = verify.audit("chain", only="theorem-1", agent=QLearning, steps=100)
    assert result.verdicts == {"theorem-1": "vacuous"}
    result = verify.audit("chain", paper="ucb-h", only="optimism", agent="ucb-h:c=0", horizon=3)
    assert "tried with the agent ucb-h:c=0 and horizon = 3" in tally(Proof(result.report))


@pytest.mark.parametrize(
    ("mdps", "options", "message"),
    [
        (["chain"], {}, "chain needs a horizon"),
        ([], {"horizon": 3, "steps": 10}, "must divide the steps, 10: take 12"),
        ([], {"horizon": 0}, "horizon must be a whole number"),
        ([], {"gamma": 0.9}, "an episodic run has no gamma"),
        ([], {"agent": "rmax"}, "rmax is not episodic: take ucb-h"),
        ([], {"claims": None, "horizon": 3}, "none of these claims is episodic"),
    ],
)
def test_refusals(mdps, options, message):
    with pytest.raises(verify.InputError, match=message):
        verify.audit(*mdps, **{"claims": at_most_the_horizon} | options)


def test_a_second_run_in_one_case_is_an_error():
    @episodic(agent="ucb-h")
    def twice(case):
        yield at_most(np.sign(case.run.regret), case.run_with(c=0).regret)

    assert "a case has one run" in searched(twice)["c"]["errors"][0]
