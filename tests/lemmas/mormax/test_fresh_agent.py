import math

import pytest

from lemmas.mormax.repairs.fresh_agent import MormaxFresh
from tests.oracles import agreement
from tests.oracles.cases import history, small_case, walked
from verify import load_mdp, run
from verify.agents.setting import configure
from verify.claims.built_in import built_in_paper


@pytest.mark.parametrize("steps", [40, None])
def test_agrees_with_the_naive_agent(steps):
    outcomes = set()
    for seed in range(50):
        mdp, parameters = small_case(seed)
        exact, path = walked(mdp, parameters, seed, steps, "mormax-fresh")
        floats, float_path = walked(mdp.floats(), parameters, seed, steps, "mormax-fresh")
        assert float_path == path
        naive = history(mdp, parameters, path, "mormax-fresh")
        for result in exact, floats:
            agreement.listing(result, naive)
            agreement.nice_set(result, naive)
            agreement.failures(result, naive)
        outcomes |= {update.accepted for update in exact.updates}
    assert outcomes == {True, False}


def test_sample_size():
    s = configure(load_mdp("tight-cycle"), MormaxFresh.sample_size, built_in_paper(), gamma=0.5, epsilon=0.15)
    assert s.m == math.ceil(20_000 * math.log(16 * 1601 / 0.1))  # ε₂ = 1/100 and k = 1600


def test_it_learns_the_cycle_that_locks_mormax():
    result = run("tight-cycle", "mormax-fresh", gamma=0.5, epsilon=0.05, vmax="tight")
    assert result.mistakes.high < math.inf and result.trace.final.policy[0].tolist() == [0, 1]
