"""The MDPs of the search, and claims about two of them."""

from contextlib import suppress
from random import Random

import numpy as np
import pytest

import verify
from tests.search.lemmas import searched
from verify import at_most, claim
from verify.audits.loading import load_claims
from verify.claims.questions.question import OutOfRange
from verify.claims.trial import trial
from verify.domains import attempt, domain_of
from verify.domains.mdps.scenario import MDPScenario
from verify.domains.mdps.sketch import Sketch
from verify.planning import solve


def simulation(factor):
    def check(case):
        M, other, s = case.mdp, case.another_mdp(), case.setting
        gap = abs(solve(M.P, M.R, s.gamma).V - solve(other.P, M.R, s.gamma).V)
        bound = s.gamma * M.P.distance(other.P).max() * s.rmax / (2 * (1 - s.gamma) ** 2)
        yield at_most(gap, case.number(factor) * bound, scale=s.vmax)

    return check


def test_a_lemma_on_two_mdps_holds_and_falls_with_a_tenth_less():
    assert searched(simulation(1), any_vmax=True)["verdict"] == "held"
    entry = searched(simulation(0.9), any_vmax=True, effort=1)
    assert entry["verdict"] == "refuted" and "The other MDP" in entry["texts"][0]


def test_on_a_named_mdp_the_search_picks_the_second_alone():
    result = verify.audit("riverswim", claims=claim("c")(simulation(0.001)), effort=0.2)
    (witness,) = result.witnesses.values()
    assert witness["case"]["mdp"]["name"] == "riverswim" and len(witness["case"]["others"]) == 1


@pytest.mark.parametrize("seed", range(4))
def test_every_move_and_every_simpler_case_is_a_true_case(seed):
    @claim("c", any_vmax=True)
    def valid(case):
        for mdp in case.mdp, case.another_mdp():
            yield at_most(abs(mdp.P @ np.ones(mdp.N) - 1), 1e-9)
            yield at_most([0, 0, mdp.R.max()], [mdp.P.prob.min(), mdp.R.min(), case.setting.rmax], scale=1)

    valid = load_claims(valid)[0]
    ((space, _),) = domain_of(valid).spaces(valid, MDPScenario())
    rng, states = Random(seed), set()
    scenario = space.draw(rng)
    for _ in range(250):
        with suppress(OutOfRange):
            moves = [move for move, weight in space.moves(scenario).items() if weight]
            simpler = next(space.simpler(scenario), scenario)
            tried = attempt(valid, simpler if rng.random() < 0.1 else rng.choice(moves)(scenario, rng))
            states.add((outcome := trial(tried)).state)
            assert outcome.state in ("held", "unmet"), outcome.reason
            scenario = tried.as_scenario() if outcome.state == "held" else scenario
    assert "held" in states


def test_splitting_states_and_repeating_actions_keep_the_values():
    sketch = Sketch.of(verify.example("random:n=4,k=2"))
    values = [
        solve(mdp.P, mdp.R, 0.9).V[:4]
        for mdp in (sketch.mdp(), sketch.with_copies([1, 3, 3]).with_actions([0, 1, 1]).mdp())
    ]
    assert values[1] == pytest.approx(values[0])
