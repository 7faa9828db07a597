import math
from fractions import Fraction
from itertools import pairwise

import pytest

from tests.oracles.cases import history, pairs, small_case
from tests.oracles.dense import values
from tests.oracles.tree import Tree
from verify import InputError, from_edges, run


def replayed_history(result, mdp, parameters):
    """The naive agent along the states that the step engine replays, choosing its own actions."""
    states = [result.at(t).x for t in range(result.steps)]
    states.append(int(mdp.P.succ[result.trace.records[-1].stretch.last]))
    agent, path = history(mdp, parameters, []).last, []
    for x, y in pairwise(states):
        path.append((x, *agent.policy[x], y))
        agent = agent.after(*path[-1])
    return history(mdp, parameters, path)


@pytest.mark.parametrize("seed", range(12))
def test_every_step_agrees_with_the_naive_agent(seed):
    mdp, parameters = small_case(
        seed, gamma=Fraction(1, 4), epsilon=Fraction(1, 2), ties=["first", "last"][seed % 2]
    )
    result = run(mdp, steps=30, seed=seed, **parameters)
    naive, s = replayed_history(result, mdp, parameters), result.setting
    tree, F, F2 = Tree(naive.last, naive.P), naive.F(), naive.F2()
    for t, (x, a, y) in enumerate(naive.path):
        now, agent = result.at(t), naive.agents[t]
        assert naive.P[x][a][y] > 0
        assert (now.Q.tolist(), now.V.tolist()) == (agent.Q, values(agent.Q))
        assert (pairs(now.known), pairs(now.nice)) == (agent.known, naive.nice[t])
        assert (
            now.accepted == sum(update[-1] for update in agent.updates) == len(agent.updates) - now.rejected
        )
        assert any(when and when <= t for when in F) == now.F
        assert now.F1 is False
        assert (F2 is not None and t >= F2) == now.F2
        assert now.escape.low <= tree.escape(agent, x, s.H) <= now.escape.high
        assert now.value.low <= tree.value(agent, x, 3, tree.best)
        assert now.value.high >= tree.value(agent, x, 3, tree.worst)


@pytest.mark.parametrize("ties", ["first", "random"])
def test_replayed_states_add_up_to_each_records_visits(ties):
    result = run("chain", gamma=0.3, m=30, steps=200, seed=5, ties=ties)
    for span in result.spans:
        if span.steps < math.inf:
            states = [result.at(t).x for t in range(span.t, span.t + span.steps)]
            assert [states.count(x) for x in range(5)] == span.visits.sum(axis=1).tolist()


def test_F1_occurs_on_the_step_after_the_bound_is_passed():
    """Every step of the locked cycle is an escape step."""
    for engine, steps in ("step", 3000), ("leap", None):
        result = run("tight-cycle", gamma=0.5, epsilon=0.5, vmax="tight", m=1, engine=engine, steps=steps)
        bound = math.floor(result.setting.escape_bound)
        assert [result.at(t).F1 for t in (0, bound, bound + 1, 10**40)] == [False, False, True, True]


def test_a_leap_gives_brackets_over_the_states_that_it_may_be_in():
    result = run("riverswim")
    span = max(result.spans[:-1], key=lambda span: span.steps)
    now = result.at(span.t + 5)
    assert now.x is None and (span.belief.Q == now.Q).all()
    assert now.value == (span.value.low[span.states].min(), span.value.high[span.states].max())


def test_values_are_in_the_users_units():
    result = run(from_edges([(0, 0, 0, 1, -3), (0, 1, 0, 1, -1)], name="costs"), gamma=0.5, m=2)
    assert result.at(100).V.tolist() == [-2] and result.at(100).value == pytest.approx((-2, -2))


@pytest.mark.parametrize("t", [-1, 2.5, 50, math.nan, math.inf, "3", None])
def test_a_step_outside_the_run_is_refused(t):
    with pytest.raises(InputError, match="t must be a whole number"):
        run("riverswim", m=100, steps=50).at(t)
