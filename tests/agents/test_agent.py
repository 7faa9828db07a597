from collections import Counter

import numpy as np
import pytest

from tests.oracles.cases import small_case, walked
from verify import Agent, Batch, Model


@pytest.mark.parametrize("seed", range(10))
def test_an_event_holds_the_open_batch_and_every_step_since_the_last(seed):
    """The agent asks for control in the middle of batches too, and lets others turn over unseen."""
    events, rng = [], np.random.default_rng(seed)

    class Listener(Agent):
        sample_size = staticmethod(lambda s: 1)
        wants = None

        def wait(self, filled):
            return rng.integers(1, 9, filled.shape)

        def learn(self, event):
            events.append(event)

    mdp, parameters = small_case(seed, ties="random")
    _, path = walked(mdp, parameters, seed, 150, Listener)
    t, m = 0, parameters["m"]
    for event in events:
        since, steps = Counter(), int(event.since.count.sum())
        columns = [getattr(event.since, name) for name in ("x", "a", "y", "count", "reward")]
        for x, a, y, count, reward in zip(*columns, strict=True):
            since[x, a, y] += count
            assert reward == mdp.R[x, a]
        assert since == Counter(path[t : t + steps])
        t += steps
        assert path[t - 1][:2] == (event.x, event.a)
        successors = [y for x, a, y in path[:t] if (x, a) == (event.x, event.a)]
        batch = Counter(successors[(len(successors) - 1) // m * m :])
        assert dict(zip(event.batch.succ, event.batch.counts, strict=True)) == batch
        assert event.batch.reward == mdp.R[event.x, event.a]
    assert len(events) > 5


def test_a_large_models_revisions_agree_with_dense_arrays_in_any_order():
    rng, N, K = np.random.default_rng(0), 40, 3
    models = [Model.self_loops(N, K, 1.0)]
    dense = [(np.asarray(models[0].P), models[0].R.copy())]
    for i in range(300):
        parent = i if rng.random() < 0.9 else rng.integers(i + 1)  # At times a line branches.
        x, a, succ = rng.integers(N), rng.integers(K), np.unique(rng.integers(N, size=3))
        batch = Batch(succ, rng.integers(1, 9, len(succ)), rng.random())
        P, R = (table.copy() for table in dense[parent])
        P[x, a], R[x, a] = np.bincount(succ, batch.counts, N) / batch.counts.sum(), batch.reward
        models.append(models[parent].with_row(x, a, batch))
        dense.append((P, R))
    for i in [*range(301), *rng.permutation(301)]:
        assert (np.asarray(models[i].P) == dense[i][0]).all() and (dense[i][1] == models[i].R).all()


def test_a_row_for_an_action_that_is_not_there_goes_to_no_other_pair():
    with pytest.raises(IndexError):
        Model.self_loops(3, 2, 1.0).with_row(0, 2, Batch(np.array([1]), np.array([5]), 0.5))
