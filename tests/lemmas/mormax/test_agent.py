import math
import random

import numpy as np
import pytest

from lemmas.mormax.agent import Mormax
from lemmas.mormax.readings import READINGS
from tests.oracles import agreement
from tests.oracles.cases import history, small_case, walked
from verify import Batch, Event, from_edges, load_mdp, run
from verify.agents.setting import configure
from verify.claims.built_in import built_in_paper


def agree(seeds, steps, **fixed):
    """Run each case in fractions and in floats, hold both to the naive agent, and return the exact runs."""
    runs = []
    for seed in seeds:
        mdp, parameters = small_case(seed, **fixed)
        exact, path = walked(mdp, parameters, seed, steps)
        floats, float_path = walked(mdp.floats(), parameters, seed, steps)
        assert float_path == path
        naive = history(mdp, parameters, path)
        for result in exact, floats:
            agreement.listing(result, naive)
            agreement.nice_set(result, naive)
            agreement.failures(result, naive)
        runs.append(exact)
    return runs


@pytest.mark.parametrize("ties", ["first", "last", "random"])
@pytest.mark.parametrize("steps", [30, None])
def test_agrees_with_the_listing(ties, steps):
    runs = agree(range(40), steps, ties=ties)
    updates = [[(u.x, u.a, u.accepted) for u in result.updates] for result in runs]
    assert any(not accepted for one in updates for _, _, accepted in one)
    assert any(len(set(one)) < len(one) for one in updates)
    assert {result.setting.m for result in runs} == {1, 2, 3, 5}
    assert {result.F for result in runs} >= {True, False} <= {result.F2 for result in runs}


@pytest.mark.parametrize("reading", sorted(READINGS.keys() - {"root", "escape"}))
def test_agrees_with_the_listing_under_each_other_reading(reading):
    agree(range(100, 130), 60, reading=reading)


@pytest.mark.parametrize("seed", [88, 214])
def test_under_the_model_of_section_3_1_a_rejection_changes_Q_for_F_too(seed):
    [result] = agree([seed], None, reading="model")
    assert not all(update.accepted for update in result.updates)


@pytest.mark.parametrize(("fall", "fires"), [(1, False), (1 + 1e-9, True)])
def test_line_14_fires_only_on_a_fall_of_more_than_eps2(fall, fires):
    """State 0 leads to state 1, so Q(0) falls by half of what state 1's reward lacks."""
    for epsilon in np.linspace(0.02, 1.9, 50):
        agent = Mormax(
            configure(
                load_mdp("ring:n=3,at=0"), Mormax.sample_size, built_in_paper(), gamma=0.5, epsilon=epsilon
            )
        )
        for x, reward in enumerate([1, 1 - 2 * fall * epsilon / 15]):
            agent.learn(Event(x, 0, Batch(np.array([x + 1]), np.array([1]), float(reward)), None))
        assert agent.wants()[0, 0] == fires


@pytest.mark.parametrize("gamma", [0.001, 0.3, 0.9, 0.95, 0.9999])
def test_line_17_accepts_every_exact_tie_in_floats(gamma):
    """Every pair pays Rmax, so every batch is a tie. Rejecting one would lock its pair for ever."""
    rng = random.Random(gamma)
    for _ in range(60):
        N, reward = rng.randint(1, 12), rng.random() * 10.0 ** rng.randint(-9, 9)
        rows = np.random.default_rng(rng.randrange(10**6)).dirichlet(np.ones(N), N)
        mdp = from_edges([(x, 0, y, p, reward) for (x, y), p in np.ndenumerate(rows)], name="flat")
        agent = Mormax(configure(mdp, Mormax.sample_size, built_in_paper(), gamma=gamma, m=1))
        start = agent.Q.copy()
        for x in range(N):
            counts = np.array([rng.randint(1, 10**12) for _ in range(N)])
            assert agent.learn(Event(x, 0, Batch(np.arange(N), counts, mdp.R[x, 0]), None))
        assert (start == agent.Q).all()


def test_line_17_rejects_a_rise_far_below_eps2():
    mdp = load_mdp("tight-cycle")
    agent = Mormax(configure(mdp, Mormax.sample_size, built_in_paper(), gamma=0.5, vmax=1.8 - 1e-11))
    assert not agent.learn(Event(0, 0, Batch(np.array([1]), np.array([1]), 0.9), None))


@pytest.mark.parametrize("m", [1, 7, None])
def test_a_tight_vmax_locks_the_cycle_for_ever(m):
    locked = run("tight-cycle", gamma=0.5, epsilon=0.05, vmax=4 / 3, m=m)
    assert locked.settled and locked.mistakes == (math.inf, math.inf)
    assert locked.summary()["mistakes"] == {"low": "inf", "high": "inf"}
    assert locked.summary()["recurrent_class"] == ["0", "1"]
    assert (locked.updates[0].x, locked.updates[0].a, locked.updates[0].accepted) == (0, 0, False)
    free = run("tight-cycle", gamma=0.5, epsilon=0.05, vmax=2, m=m)
    assert free.mistakes.high <= free.steps and free.trace.final.policy[0].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("epsilon", "m", "mistakes", "ratio"),
    [(1e-3, 1.32e11, 1.20e14, 0.05), (1e-4, 1.49e13, 1.35e17, 0.33), (1e-5, 1.65e15, 1.50e20, 2.4),
     (1e-6, 1.82e17, 1.65e23, 17)],
)  # fmt: skip
def test_the_rare_state_costs_m_over_q_mistakes(epsilon, m, mistakes, ratio):
    q = 1.1 * epsilon
    result = run(f"rare-state:q={q:.3g}", gamma=0.5, epsilon=epsilon)
    assert result.setting.m == pytest.approx(m, rel=0.01)
    for count in result.mistakes:
        assert count == pytest.approx(result.setting.m / q + result.setting.m, rel=1e-4)
        assert count == pytest.approx(mistakes, rel=0.01)
        assert round(count / result.setting.escape_bound, len(str(ratio).partition(".")[2])) == ratio
