import math

import pytest

from lemmas.mormax.studies.exponents.measure import exponent
from lemmas.mormax.studies.exponents.sweeps import LOSS, SWEEPS, Point, cost_at, tuned_doors
from verify.agents.load import load_agent
from verify.agents.setting import configure
from verify.claims.built_in import built_in_paper
from verify.planning import solve

AGENTS = ["mormax", "mormax-fresh"]


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("p", [Point(), Point(1e-5, 100, 9, 4)])
def test_the_doors_cost_a_batch_for_each_wrong_action(agent, p):
    mdp = tuned_doors(p)
    q, found = 1 - mdp.P.row(0, 0)[0], cost_at("rare-doors", agent, p, [0, 1])
    assert solve(mdp.P, mdp.R, 1 - 1 / p.horizon).V[0] == pytest.approx(LOSS * p.accuracy * p.horizon)
    assert [found["low"], found["high"]] == pytest.approx([(p.N - 2) * (p.K - 1) * (1 + 1 / q)] * 2, rel=1e-3)


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("sweep", SWEEPS.values())
def test_the_exponent_added_for_m_is_that_of_the_agents_formula(agent, sweep):
    def m(p):
        given = {"gamma": 1 - 1 / p.horizon, "epsilon": p.accuracy * p.horizon}
        return configure(tuned_doors(p), load_agent(agent).cls.sample_size, built_in_paper(), **given).m

    (x0, p0), (x1, p1) = list(sweep.points.items())[-2:]
    assert 0 < math.log(m(p1) / m(p0)) / math.log(x1 / x0) - sweep.of_m < 0.15  # the logarithm's share


def test_a_bracket_on_counts_gives_a_bracket_on_the_slope():
    costs = [{"low": 1, "high": 10}, {"low": 3, "high": 300}, {"low": 100, "high": 1000}]
    assert exponent([1, 10, 100], costs, of_m=2) == pytest.approx([2.5, 3.5])
    assert exponent([1, 10], [costs[0], {"low": 0, "high": 4}], 2) is None
    assert exponent([1, 10], [costs[0], {"low": 4, "high": None}], 2) is None
