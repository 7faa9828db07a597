import os
import random
import subprocess
import sys

import gymnasium
import numpy as np
import pytest

from tests.mdp.edges import edges_of
from verify import InputError, load_mdp

LAKE = "gym:FrozenLake-v1:map_name=None"
SOURCES = {
    "python": lambda env: random.random(),
    "new_python": lambda env: random.Random().random(),
    "numpy": lambda env: np.random.normal(),
    "new_numpy": lambda env: np.random.default_rng().random(),
    "old_numpy": lambda env: np.random.RandomState().rand(),
    "gymnasium": lambda env: env.np_random.random(),
}


class Lottery(gymnasium.Env):
    """One state, whose reward is drawn when it is made."""

    action_space = observation_space = gymnasium.spaces.Discrete(1)
    initial_state_distrib = (1,)

    def __init__(self, source):
        draw = {**SOURCES, "system": lambda env: int.from_bytes(os.urandom(6))}[source]
        self.P = [[[(1, 0, draw(self), False)]]]


class Seeded(Lottery):
    def __init__(self, seed=5):
        self.P = [[[(1, 0, seed, False)]]]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    for kind in Lottery, Seeded:
        name = f"{kind.__name__}-v0"
        monkeypatch.setitem(gymnasium.registry, name, gymnasium.envs.registration.EnvSpec(name, kind))


def next_draws():
    return random.random(), np.random.normal()


def reseed():
    """NumPy draws normals in pairs, so this leaves one waiting."""
    random.seed(1)
    np.random.seed(1)
    np.random.normal()


def test_one_seed_gives_one_lake_in_any_process():
    code = f"import verify; print(verify.load_mdp('{LAKE},seed=3').P.succ.tolist())"
    there = subprocess.check_output([sys.executable, "-c", code], text=True).strip()
    assert there == str(load_mdp(f"{LAKE},seed=3").P.succ.tolist())
    assert edges_of(load_mdp(LAKE)) == edges_of(load_mdp(f"{LAKE},seed=0"))
    assert edges_of(load_mdp(LAKE)) != edges_of(load_mdp(f"{LAKE},seed=3"))


@pytest.mark.parametrize("source", SOURCES)
def test_each_source_follows_the_seed_and_is_left_as_it_was(source):
    reseed()
    expected = next_draws()
    reseed()
    mdps = [load_mdp(f"gym:Lottery-v0:source={source},seed={seed}") for seed in (1, 1, 2)]
    with pytest.raises(InputError, match="KeyError"):
        load_mdp("gym:Lottery-v0:source=none")
    assert next_draws() == expected
    assert mdps[0].paid[0] == mdps[1].paid[0] != mdps[2].paid[0]
    assert "no seed fixes" not in str(mdps[0].notes)


def test_new_generators_are_unpredictable_again_afterwards():
    draws = set()
    for _ in range(2):
        load_mdp("gym:Lottery-v0:source=python")
        draws |= {random.Random().random(), np.random.default_rng().random()}
    assert len(draws) == 4


def test_an_environment_that_takes_a_seed_gets_it():
    assert [load_mdp(f"gym:Seeded-v0{options}").paid[0] for options in ("", ":seed=9")] == [5, 9]


def test_a_source_that_no_seed_fixes_is_noted():
    assert "no seed fixes" in load_mdp("gym:Lottery-v0:source=system").notes[0]


def test_a_module_that_seeds_itself_when_imported_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "self_seeding.py").write_text(
        "import numpy as np\n"
        "from gymnasium.envs.toy_text import FrozenLakeEnv\n"
        "np.random.seed(7)\n"
        "def make():\n"
        "    return FrozenLakeEnv(desc=['SG'], reward_schedule=(np.random.rand(), 0, 0))\n"
    )
    spec = gymnasium.envs.registration.EnvSpec("Late-v0", "self_seeding:make")
    monkeypatch.setitem(gymnasium.registry, "Late-v0", spec)
    first, second = load_mdp("gym:Late-v0"), load_mdp("gym:Late-v0")
    assert (edges_of(first), first.notes) == (edges_of(second), second.notes)
