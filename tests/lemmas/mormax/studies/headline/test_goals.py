import numpy as np
import pytest

from lemmas.mormax.agent import Mormax
from lemmas.mormax.studies.headline.endings import Dense, Ending
from lemmas.mormax.studies.headline.goals import all_nice, near_optimal, rows_learned
from verify import load_mdp
from verify.agents.setting import configure
from verify.claims.built_in import built_in_paper
from verify.planning import solve


def truth(gap=0.22):
    """V* is 1 higher in the odd states. The L1 radius is 0.0125, and 3ε₂ is 0.02."""
    mdp = load_mdp(f"halves:n=4,gap={gap}")
    s, dense = configure(mdp, Mormax.sample_size, built_in_paper(), gamma=0.5, epsilon=0.1), Dense(mdp, 0.5)
    return Ending(dense.P.copy(), solve(mdp.P, mdp.R, 0.5).Q, np.ones((4, 2), dtype=bool)), dense, s


@pytest.mark.parametrize(
    ("moved", "to", "learned", "nice"),
    [(0.006, 1, True, True), (0.007, 1, False, True), (0.021, 1, False, False), (-0.1, 1, False, True),
     (0.019, 1, False, True), (0.1, 2, False, True)],
)  # fmt: skip
def test_moving_mass_out_of_state_0(moved, to, learned, nice):
    end, dense, s = truth()
    end.P[3, 1, [0, to]] += [-moved, moved]
    assert (rows_learned(end, dense, s), all_nice(end, dense, s)) == (learned, nice)
    end.known[3, 1] = False
    assert all_nice(end, dense, s)


@pytest.mark.parametrize(("gap", "tolerable"), [(0.22, False), (0.15, True)])
def test_one_wrong_action(gap, tolerable):
    end, dense, s = truth(gap)
    assert near_optimal(end, dense, s)
    end.Q[2] = end.Q[2, ::-1]
    assert near_optimal(end, dense, s) == tolerable
