"""An MDP from a Gymnasium environment that lists its transitions, as the toy-text ones do."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from inspect import signature
from typing import Any

from verify.base.errors import InputError
from verify.mdp.build import Edge, Episodes, Start, from_edges
from verify.mdp.core import MDP

# These leave each step's successor and reward as they are.
HARMLESS_WRAPPERS = {
    "TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics", "RecordVideo",
    "RenderCollection", "HumanRendering",
}  # fmt: skip


def from_gym(env: Any, *, start: Start | None = None, episodes: Episodes = "restart") -> MDP:
    """Read ``env.unwrapped.P`` and, unless ``start`` is given, its ``initial_state_distrib``."""
    core = getattr(env, "unwrapped", env)
    name = f"gym:{getattr(getattr(core, 'spec', None), 'id', type(core).__name__)}"
    if not isinstance(getattr(core, "P", None), Mapping | list | tuple):
        raise InputError(f"{name} has no table of transitions (env.unwrapped.P), so its MDP is unknown")
    if getattr(core, "fickle_passenger", False):
        raise InputError(
            f"with fickle_passenger, {name} changes destinations in step(), and its P omits that"
        )
    wrappers = _wrappers(env, core)
    for wrapper in wrappers:
        if wrapper not in HARMLESS_WRAPPERS:
            raise InputError(
                f"P does not show what the wrapper {wrapper} does: to ignore it, pass env.unwrapped"
            )
    if start is None:
        if not hasattr(core, "initial_state_distrib"):
            raise InputError(f"{name} has no initial_state_distrib: give a start")
        start = {state: p for state, p in _items(core.initial_state_distrib) if p}
    mdp = from_edges(_edges(core.P), name=name, start=start, episodes=episodes)
    if "TimeLimit" in wrappers:
        return replace(mdp, notes=("The environment's time limit is ignored.", *mdp.notes))
    return mdp


def make_gym(env_id: str, options: dict[str, Any], *, start: Start | None, episodes: Episodes) -> MDP:
    """``from_gym`` on ``gymnasium.make(env_id, **options)``."""
    try:
        import gymnasium
    except ImportError:
        raise InputError("gym: needs Gymnasium: pip install gymnasium") from None
    try:
        with warnings.catch_warnings(record=True):  # they repeat the error, or speak of stepping
            env = gymnasium.make(env_id, **options)
    except Exception as error:  # an environment may raise anything at a bad option
        why = str(error).partition(" was raised from")[0]
        raise InputError(f"Gymnasium cannot make {env_id!r}: {type(error).__name__}: {why}") from None
    with closing(env):
        for key, parameter in signature(type(env.unwrapped)).parameters.items():
            if isinstance(parameter.default, bool) and options.get(key, False) not in (True, False):
                raise InputError(f"{key} must be true or false, not {options[key]!r}")
        return from_gym(env, start=start, episodes=episodes)


def _edges(P: Any) -> Iterator[Edge]:
    """An episode ends on an edge, whatever the table says of the state that the edge enters."""
    for state, actions in _items(P):
        try:
            for action, outcomes in _items(actions):
                for probability, successor, reward, terminated in outcomes or [(0, state, 0, False)]:
                    yield state, action, None if terminated else successor, probability, reward
        except (TypeError, ValueError):
            raise InputError(
                f"P[{state!r}] must give each action a list of (probability, next state, reward, terminated)"
            ) from None


def _items(table: Any) -> Any:
    return table.items() if isinstance(table, Mapping) else enumerate(table)


def _wrappers(env: Any, core: Any) -> list[str]:
    names = []
    while env is not core:
        names.append(type(env).__name__)
        env = getattr(env, "env", core)
    return names
