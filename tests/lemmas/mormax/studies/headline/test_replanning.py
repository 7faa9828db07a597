import numpy as np
import pytest

from lemmas.mormax.agent import Mormax
from lemmas.mormax.studies.headline.replanning import BLOCK, Replanner
from verify import Batch, load_mdp
from verify.agents.agent import optimistic_model
from verify.agents.setting import configure
from verify.claims.built_in import built_in_paper
from verify.planning import solve


@pytest.mark.parametrize(("N", "K", "gamma"), [(1, 2, 0.5), (7, 1, 0.9), (12, 3, 0.99), (40, 2, 0.5)])
def test_each_change_of_row_gives_the_Q_of_a_full_solve(N, K, gamma):
    s = configure(load_mdp(f"random:n={N},k={K}"), Mormax.sample_size, built_in_paper(), gamma=gamma)
    rng, planner, model = np.random.default_rng(0), Replanner(s), optimistic_model(s)
    for _ in range(8 * BLOCK):
        x, a = rng.integers(N), rng.integers(K)
        batch = Batch(*np.unique(rng.integers(N, size=rng.integers(1, 9)), return_counts=True), rng.random())
        model = model.with_row(x, a, batch)
        assert np.allclose(planner.with_row(x, a, batch), solve(model.P, model.R, gamma).Q, 0, 1e-12 * s.vmax)
