"""An MDP from a Gymnasium environment that lists its transitions, as toy-text's and rlberry's do."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from verify.base.errors import InputError
from verify.base.user_code import load_module
from verify.mdp.build import Edge, Episodes, from_edges
from verify.mdp.core import MDP
from verify.mdp.options import literal, written_options
from verify.mdp.start import Start

# These leave each step's successor and reward as they are.
HARMLESS_WRAPPERS = {
    "TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics", "RecordVideo",
    "RenderCollection", "HumanRendering",
}  # fmt: skip
STARTS = ("initial_state_distrib", "initial_state_distribution", "isd")


def from_gym(env: Any, *, start: Start | None = None, episodes: Episodes = "restart") -> MDP:
    """Read ``env.unwrapped.P`` and, unless ``start`` is given, its ``initial_state_distrib``."""
    core = getattr(env, "unwrapped", env)
    name = f"gym:{getattr(getattr(core, 'spec', None), 'id', type(core).__name__)}"
    table = getattr(core, "P", None)
    if isinstance(table, np.ndarray) and hasattr(core, "R"):
        table = _table_of_arrays(core, name)
    if not isinstance(table, Mapping | list | tuple):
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
        law = next((getattr(core, key) for key in STARTS if hasattr(core, key)), None)
        if law is None:
            raise InputError(f"{name} has no initial_state_distrib: give a start")
        start = law if np.isscalar(law) else {state: p for state, p in _items(law) if p}
    mdp = from_edges(_edges(table), name=name, start=start, episodes=episodes)
    if "TimeLimit" in wrappers:
        return replace(mdp, notes=("The environment's time limit is ignored.", *mdp.notes))
    return mdp


def make_gym(spec: str, *, start: Start | None, episodes: Episodes) -> MDP:
    """``from_gym`` on what ``gymnasium.make`` gives for ``[module:]ID[:key=value,…]``."""
    env_id, *rest = re.split(r":(?=[^:]*=|$)", spec, maxsplit=1)
    options: dict[str, Any] = {key: literal(value) for key, value in written_options("".join(rest)).items()}
    module, colon, registered = env_id.rpartition(":")
    try:
        import gymnasium
    except ImportError:
        raise InputError("gym: needs Gymnasium: pip install gymnasium") from None
    if colon:
        load_module(module)  # Importing it registers its environments.
    try:
        with warnings.catch_warnings(record=True):  # they repeat the error, or speak of stepping
            env = gymnasium.make(registered, **options)
    except Exception as error:  # an environment may raise anything at a bad option
        why = str(error).partition(" was raised from")[0]
        raise InputError(f"Gymnasium cannot make {env_id!r}: {type(error).__name__}: {why}") from None
    with closing(env):
        for key, parameter in signature(type(env.unwrapped)).parameters.items():
            if isinstance(parameter.default, bool) and options.get(key, False) not in (True, False):
                raise InputError(f"{key} must be true or false, not {options[key]!r}")
        return from_gym(env, start=start, episodes=episodes)


def _table_of_arrays(core: Any, name: str) -> list[list[list[tuple]]]:
    """In rlberry P is (S, A, S) and R is (S, A). An episode ends on the step *from* a terminal state."""
    P, R = core.P, np.asarray(core.R)
    if P.ndim != 3 or P.shape != (*R.shape, len(P)):
        raise InputError(
            f"{name} has P of shape {P.shape} and R of shape {R.shape}, not (S, A, S) and (S, A): "
            "pass them to from_arrays"
        )
    is_terminal = getattr(core, "is_terminal", lambda _: False)
    return [
        [[(row[y], y, R[x, a], is_terminal(x)) for y in np.flatnonzero(row)] for a, row in enumerate(rows)]
        for x, rows in enumerate(P)
    ]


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
