from collections import Counter

import gymnasium
import numpy as np
import pytest

from tests.oracles import agreement
from tests.oracles.cases import history, pairs, small_case, walked
from verify import InputError, Online, from_edges
from verify.mdp.io.gym import from_gym


@pytest.mark.parametrize("agent", ["mormax", "mormax-fresh", "rmax", "delayed-q"])
def test_it_is_the_drivers_agent_on_the_same_path(agent):
    for seed in range(15):
        mdp, parameters = small_case(seed)
        result, path = walked(mdp.floats(), parameters, seed, 40, agent)
        online = Online(mdp, agent, **parameters)
        for (x, a, y), belief in zip(path, agreement.beliefs_by_step(result), strict=False):
            assert np.allclose(online.agent.Q, belief.Q, rtol=1e-12, atol=1e-12)
            assert (online.agent.known == belief.known).all() and belief.policy[x, online.act(x)] > 0
            online.observe(x, a, float(mdp.R[x, a]), y)


def test_in_a_gymnasium_loop_it_is_the_naive_agent_and_learns_the_lake():
    options = {"desc": ["SF", "HG"], "is_slippery": True}
    env = gymnasium.make("FrozenLake-v1", max_episode_steps=-1, **options)
    mdp, parameters = from_gym(env), {"gamma": 0.75, "m": 20}
    online, (x, _), path, rewards = Online(mdp, **parameters), env.reset(seed=0), [], []
    for _ in range(1500):
        a = online.act(x)
        y, reward, ended, _, _ = env.step(a)
        y = env.reset()[0] if ended else y
        online.observe(x, a, reward, y)
        path.append((x, a, x := y))
        rewards.append(reward)
    naive = history(mdp.exact(), parameters, path).last
    assert np.allclose(online.agent.Q, np.array(naive.Q, float), rtol=1e-12)
    assert pairs(online.agent.known) == naive.known and len(naive.known) >= 6
    assert sum(rewards[-500:]) > 50


def last_returns(env, online, episodes, says_so):
    """Those of the last ten episodes of Gymnasium's usual loop."""
    returns = []
    for episode in range(episodes):
        (x, _), total, over = env.reset(seed=episode), 0, False
        while not over:
            a = online.act(x)
            y, reward, terminated, truncated, _ = env.step(a)
            online.observe(x, a, reward, y, **{"terminated": terminated} if says_so else {})
            x, total, over = y, total + reward, terminated or truncated
        returns.append(total)
    return returns[-10:]


@pytest.mark.parametrize("says_so", [False, True])
@pytest.mark.parametrize("episodes", ["restart", "absorb"])
@pytest.mark.parametrize("agent", ["rmax", "mormax"])
def test_the_usual_loop_finds_the_goal_past_the_holes(agent, episodes, says_so):
    env = gymnasium.make("FrozenLake-v1", is_slippery=False)
    online = Online(from_gym(env, episodes=episodes), agent, m=1)
    assert last_returns(env, online, 100, says_so) == [1] * 10


def test_the_usual_loop_takes_the_shortest_way_along_the_cliff():
    env = gymnasium.make("CliffWalking-v1", max_episode_steps=200)
    online = Online(from_gym(env, episodes="absorb"), "rmax", m=1, learn_rewards=True)
    assert last_returns(env, online, 40, says_so=False) == [-13] * 10


@pytest.mark.parametrize("m", [3, 10**25])
def test_a_terminal_state_is_learned_at_once_however_large_m_is(m):
    online = Online(from_edges([(0, 0, 1, 1, 1)], episodes="absorb"), "rmax", m=m)
    online.observe(0, 0, 1, 1)
    assert online.agent.known[:, 0].tolist() == [False, True] and online.agent.V[1] == pytest.approx(0)


def test_terminated_settles_a_step_that_could_be_either():
    mdp = from_edges([(0, 0, 1, 1, 0), (1, 0, 1, 0.5, 0), (1, 0, None, 0.5, 1)])
    online = Online(mdp, "rmax", m=4)
    for terminated in False, False, False, True:
        online.observe(1, 0, 0, 1, terminated)
    assert online.agent.model.P.row(1, 0) == {0: 0.25, 1: 0.75}


def test_random_ties_are_even_and_follow_the_seed():
    first, again = (
        [online.act(0) for _ in range(600)]
        for online in (Online("sixarms", ties="random", seed=4) for _ in range(2))
    )
    assert first == again and all(65 < Counter(first)[a] < 135 for a in range(6))


def test_learned_rewards_are_those_paid_and_are_shifted_as_the_mdps_are():
    mdp = from_edges([(0, 0, 0, 0.5, -2), (0, 0, 1, 0.5, 2), (1, 0, 0, 1, 0)], name="costs")
    online = Online(mdp, gamma=0.5, m=4, learn_rewards=True)
    for reward, y in (-2, 0), (-2, 0), (-2, 0), (2, 1):
        online.observe(0, 0, reward, y)
    assert online.agent.model.R[0, 0] - mdp.shift == -1
    assert online.agent.model.P.row(0, 0) == {0: 0.75, 1: 0.25}


@pytest.mark.parametrize(
    "step",
    [
        (2, 0, 0, 0),
        (-1, 0, 0, 0),
        (0, 1, 0, 0),
        (0, 0, 0, 2),
        (0, 0, 0, -1),
        (0, 0, 0, 0.5),
        (0, 0, 0, (0, {})),
    ],
    ids=str,
)
def test_a_step_outside_the_mdp_is_refused_and_not_counted(step):
    online = Online("coin", m=1)
    with pytest.raises(InputError, match="must be an index"):
        online.observe(*step)
    assert not online.agent.known.any()
    with pytest.raises(InputError, match="state must be an index from 0 to 1, not 2"):
        online.act(2)
