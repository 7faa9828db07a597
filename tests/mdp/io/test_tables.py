"""Environments in the manner of seals, and wrappers that have a table of their own."""

import gymnasium
import numpy as np
import pytest

from verify import InputError, from_gym, solve_mdp

# Action 0 stays and action 1 changes state. With S = A, the shape does not tell the order of the axes.
SWITCH = np.array([[[1.0, 0], [0, 1]], [[0, 1], [1, 0]]])


class Matrices(gymnasium.Env):
    def __init__(self, reward, horizon=None):
        self.transition_matrix, self.reward_matrix, self.horizon = SWITCH, np.array(reward), horizon
        self.initial_state_dist = np.array([0.75, 0.25], dtype=np.float32)

    def initial_state(self):
        return self.np_random.choice(2, p=self.initial_state_dist)

    def terminal(self, state, n_actions_taken):
        return self.horizon is not None and n_actions_taken >= self.horizon


def values(env, **options):
    best = solve_mdp(from_gym(env, episodes="absorb", **options), 0.5)
    return pytest.approx([best.v["0"], best.v["1"], best.start_value])


@pytest.mark.parametrize(
    ("reward", "expected"),
    [
        ([0, 4], [4, 8, 5]),  # of the state that is left
        ([[0, -1], [4, 0]], [3, 8, 4.25]),
        ([[[0, 4], [0, 4]], [[0, 4], [0, 4]]], [8, 8, 8]),  # of the state that is entered
    ],
)
def test_rewards_of_each_rank(reward, expected):
    assert values(Matrices(reward)) == expected


def test_the_horizon_and_the_observations_are_ignored_aloud():
    env = Matrices([0, 4], horizon=1)
    env.observation_matrix = np.eye(2)
    assert values(env) == [4, 8, 5]
    horizon, observations = from_gym(env).notes
    assert "horizon of 1 " in horizon and "sees the state" in observations


def test_an_episode_ends_on_entering_a_terminal_state():
    class Ending(Matrices):
        def terminal(self, state, n_actions_taken):
            return state == 1

    assert values(Ending([-1, 100]), start=0) == [-1, 100, -1]


def test_an_overridden_start_is_not_taken_from_the_stale_law():
    class Shifted(Matrices):
        def initial_state(self):
            return 1

    class Unknown(Matrices):
        def initial_state(self):
            return self.np_random.integers(2)

    assert values(Shifted([0, 4])) == [4, 8, 8]
    env = Unknown([0, 4])
    before = env.np_random.bit_generator.state
    with pytest.raises(InputError, match=r"initial_state\(\).*give a start"):
        from_gym(env)
    assert env.np_random.bit_generator.state == before
    assert values(env, start=0) == [4, 8, 4]


def test_faulty_matrices_are_named():
    with pytest.raises(InputError, match=r"reward_matrix of shape \(3,\)"):
        from_gym(Matrices([0, 1, 2]))
    env = Matrices([0, 1])
    env.transition_matrix = SWITCH * [1, 0]
    with pytest.raises(InputError, match=r"state '0', action '1'.*sum to 0"):
        from_gym(env)


class Tabulated(gymnasium.Wrapper):
    def __init__(self, env, **attributes):
        super().__init__(env)
        vars(self).update(attributes)


def test_a_wrapper_gives_a_table_to_an_environment_with_none():
    P = {0: {0: [(1, 1, 1, False)]}, 1: {0: [(1, 1, 2, False)]}}
    env = Tabulated(gymnasium.make("CartPole-v1"), P=P, initial_state_distrib=[0, 1])
    assert values(gymnasium.wrappers.TimeLimit(env, 5)) == [3, 4, 4]
    with pytest.raises(InputError, match=r"TransformReward does.*pass the Tabulated inside it"):
        from_gym(gymnasium.wrappers.TransformReward(env, abs))


def test_a_wrappers_table_stands_for_all_that_is_inside_it():
    lake = gymnasium.wrappers.TransformReward(gymnasium.make("FrozenLake-v1", desc=["GS"]), abs)
    env = Tabulated(lake, P=[[[(1, 0, 0, True)]], [[(1, 0, 7, True)]]])
    assert values(env) == [0, 7, 7]
    assert "no start of its own" in str(from_gym(env).notes)
    env.P = [*env.P, [[(1, 0, 0, True)]]]
    with pytest.raises(InputError, match="give a start"):
        from_gym(env)


def test_a_wrapper_that_only_passes_the_table_on_is_not_trusted():
    lake = gymnasium.make("FrozenLake-v1")
    with pytest.raises(InputError, match="the wrapper Tabulated"):
        from_gym(Tabulated(lake, P=lake.unwrapped.P))
