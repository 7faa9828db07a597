import sys
from types import SimpleNamespace

import gymnasium
import numpy as np
import pytest

from verify.base.errors import InputError
from verify.mdp.io.gym import from_gym
from verify.mdp.load import load_mdp
from verify.mdp.solution import solve_mdp


@pytest.mark.parametrize(
    ("spec", "value"),
    [
        ("gym:FrozenLake-v1", 0.180472),
        ("gym:FrozenLake-v1:is_slippery=false", 0.95**5),
        ("gym:FrozenLake-v1:map_name=8x8,is_slippery=False", 0.95**13),
        ('gym:FrozenLake-v1:desc=["SF","HG"],is_slippery=false', 0.95),
        ("gym:FrozenLake-v1:is_slippery=false,desc=[SFF,HHG],map_name=None", 0.95**2),
        ("gym:FrozenLake-v1:desc=('SG',),is_slippery=false,reward_schedule=(7, 0, 0)", 7),
        ("gym:gymnasium.envs:FrozenLake-v1:is_slippery=false", 0.95**5),
        ("gym:CliffWalking-v1", -(1 - 0.95**13) / 0.05),
        ("gym:Taxi-v4", 1.729930),
    ],
)
def test_start_values(spec, value):
    mdp = load_mdp(spec, episodes="absorb")
    best = solve_mdp(mdp, 0.95)
    assert best.start_value == pytest.approx(value, abs=5e-7)
    assert (mdp.name, best.v["(end)"]) == (spec, 0)


def test_the_large_lake_with_its_ties_matches_value_iteration():
    env = gymnasium.make("FrozenLake8x8-v1")
    table, V = env.unwrapped.P, [0.0] * 64
    for _ in range(500):
        V = [
            max(sum(p * (r + 0.95 * V[y] * (not end)) for p, y, r, end in row) for row in table[x].values())
            for x in range(64)
        ]
    assert list(solve_mdp(from_gym(env, episodes="absorb"), 0.95).v.values()) == pytest.approx(
        [*V, 0], abs=1e-10
    )


def test_a_restart_earns_the_goal_again_and_again():
    mdp = load_mdp("gym:FrozenLake-v1:is_slippery=false")
    assert mdp.N == 16
    assert solve_mdp(mdp, 0.95).start_value == pytest.approx(0.95**5 / (1 - 0.95**6))


def test_a_start_replaces_the_environments():
    mdp = load_mdp("gym:FrozenLake-v1:is_slippery=false", start="14", episodes="absorb")
    assert solve_mdp(mdp, 0.95).start_value == pytest.approx(1)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("Taxi-v4:fickle_passenger=true", "fickle_passenger.*step"),
        ("CartPole-v1", "no table of transitions"),
        ("Blackjack-v1", "no table of transitions"),
        ("FrozenLak-v1", "cannot make 'FrozenLak-v1'"),
        ("", "cannot make"),
        ("FrozenLake-v1:slippery=false", "'slippery'"),
        ("FrozenLake-v1:is_slippery=no", "true or false, not 'no'"),
        ("FrozenLake-v1:success_rate=2", "not a probability"),
        ("some_module:Env-v0", "cannot import some_module"),
        ("FrozenLake-v1:desc=[SF,HG", "bracket is not closed"),
    ],
)
def test_refusals(spec, message):
    with pytest.raises(InputError, match=message):
        load_mdp(f"gym:{spec}")


def test_a_wrapper_that_changes_the_steps_is_refused():
    env = gymnasium.wrappers.TransformReward(gymnasium.make("FrozenLake-v1"), lambda r: -r)
    with pytest.raises(InputError, match="TransformReward"):
        from_gym(env)
    assert from_gym(env.unwrapped).N == 16


def test_a_home_made_table():
    env = SimpleNamespace(P=[[[(1.0, 0, 2, False)]]])
    assert solve_mdp(from_gym(env, start=0), 0.5).v == {"0": 4}
    with pytest.raises(InputError, match="give a start"):
        from_gym(env)
    with pytest.raises(InputError, match=r"P\[0\] must give"):
        from_gym(SimpleNamespace(P={0: {0: [(1.0, 0, 2)]}}), start=0)
    with pytest.raises(InputError, match="sum to 0"):
        from_gym(SimpleNamespace(P={0: {0: []}}), start=0)


def test_without_gymnasium_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    with pytest.raises(InputError, match="pip install gymnasium"):
        load_mdp("gym:FrozenLake-v1")


def test_a_module_in_the_working_folder_registers_its_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "own_pond.py").write_text(
        "import gymnasium\n"
        "from gymnasium.envs.toy_text import FrozenLakeEnv\n"
        "gymnasium.register('Pond-v0', FrozenLakeEnv, kwargs={'desc': ['SFG'], 'is_slippery': False})\n"
    )
    assert solve_mdp(load_mdp("gym:own_pond:Pond-v0", episodes="absorb"), 0.5).start_value == 0.5


def test_arrays_as_rlberry_keeps_them():
    """State 0 may stay or move on, and state 1 stays and pays 3. With S = A the layout cannot be guessed."""
    P, R = np.array([[[1.0, 0], [0, 1]], [[0, 1], [0, 1]]]), np.array([[0.0, 0], [3, 3]])
    env = SimpleNamespace(P=P, R=R, initial_state_distribution=0, is_terminal=lambda x: False)
    assert solve_mdp(from_gym(env), 0.5).v == {"0": 3, "1": 6}
    env.is_terminal, env.initial_state_distribution = (lambda x: x == 1), np.array([0.5, 0.5])
    assert solve_mdp(from_gym(env, episodes="absorb"), 0.5).start_value == (1.5 + 3) / 2
    env.R = R[0]
    with pytest.raises(InputError, match=r"R of shape \(2,\)"):
        from_gym(env)
