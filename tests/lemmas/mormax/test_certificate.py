import math
from dataclasses import replace

import pytest
from flint import arb, ctx

import verify
from lemmas.mormax import certificate
from lemmas.mormax.agent import Mormax
from lemmas.mormax.examples import RARE_STATE, TIGHT_CYCLE
from verify.audits.confirm import certify
from verify.audits.loading import load_claims
from verify.runs.traced import launch

CLAIMS = {claim.id: claim for claim in load_claims("lemmas.mormax")}


def rare(c, epsilon=1e-6, **parameters):
    return verify.example(
        f"rare-state:q={c * epsilon:.6g}", **{"gamma": 0.5, "epsilon": epsilon} | parameters
    )


@pytest.mark.parametrize("claim", [CLAIMS["theorem-1"], CLAIMS["lemma-3"]])
def test_it_certifies_with_no_simulation(claim, monkeypatch):
    monkeypatch.delattr(launch, "Driver")
    found = certify(claim, RARE_STATE)
    assert "fails with probability at least 0.9999" in found.text
    assert verify.replay(found.witness).confirmed


def test_it_certifies_where_m_has_more_digits_than_a_float():
    assert verify.replay(certify(CLAIMS["theorem-1"], rare(8, epsilon=1e-8)).witness).confirmed


def test_its_constants_agree_with_the_harness():
    s = verify.run(RARE_STATE.mdp.exact(), steps=1, reading="root", **RARE_STATE.parameters).setting
    with ctx.workprec(320):
        assert certificate._constants(arb(1) / 10**6, arb(1) / 10) == (s.m, math.floor(s.escape_bound))


@pytest.mark.parametrize(
    "scenario",
    [
        rare(8, epsilon=1e-4),  # the bound is still above the count
        rare(1.1),  # random ties hide the loss
        rare(8, gamma=0.6),
        rare(8, vmax=3),
        rare(8, m=1000),
        replace(RARE_STATE, steps=1000),
        TIGHT_CYCLE,
    ],
)
def test_it_refuses_what_it_does_not_prove(scenario):
    assert certify(CLAIMS["theorem-1"], scenario) is None


def test_it_speaks_of_mormax_alone():
    assert certify(replace(CLAIMS["theorem-1"], agent="mormax-fresh"), RARE_STATE) is None


@pytest.mark.parametrize("share", [0.01, 0.2, 0.25, 0.3, 0.5, 0.99])
def test_runs_agree_whatever_share_of_a_tie_goes_to_the_bad_action(share):
    """A share below 2ε/q = 1/4 hides the loss at first, and is the hardest case for the argument."""

    class Mixing(Mormax):
        def policy(self):
            return super().policy() * [share, 1 - share]

    run = verify.run(RARE_STATE.mdp, Mixing, ties="random", **RARE_STATE.parameters)
    assert min(run.mistakes.low, run.escape_steps.low) > run.setting.escape_bound
