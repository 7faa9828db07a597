from collections import Counter

import numpy as np
import pytest

from tests.oracles.cases import small_case, walked
from verify import Agent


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
