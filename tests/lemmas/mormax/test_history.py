"""The enumerated histories agree, in fractions, with those of a naive agent."""

from fractions import Fraction

import pytest

from lemmas.mormax.agent import Mormax
from lemmas.mormax.eq_3 import earned, escape
from lemmas.mormax.history import History
from tests.oracles.cases import history, tiny_case, walked
from tests.oracles.tree import Tree


@pytest.mark.parametrize("seed", range(8))
def test_values_and_escapes_along_a_path(seed):
    mdp, parameters = tiny_case(seed)
    run, path = walked(mdp, parameters, seed, 14)
    naive = history(mdp, parameters, path)
    tree = Tree(naive.agents[0], naive.P)
    now = History(run.mdp, run.setting.m, Mormax(run.setting), path[0][0], {})
    for t, (x, a, y) in enumerate(path):
        assert earned(now, 4) == tree.value(naive.agents[t], x, 4, (Fraction(0),) * mdp.N)
        assert escape(now, run.at(t).nice, 4) == tree.escape(naive.agents[t], x, 4)
        now = next(step.after for step in now.steps if (step.a, step.after.x) == (a, y))
