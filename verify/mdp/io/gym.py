"""An MDP from a Gymnasium environment that lists its transitions."""

import re
import warnings
from contextlib import closing
from dataclasses import replace
from inspect import signature
from typing import Any

import numpy as np

from verify.base.errors import InputError
from verify.base.user_code import load_module
from verify.mdp.build import Episodes, from_edges
from verify.mdp.core import MDP
from verify.mdp.io.seeding import seeded
from verify.mdp.io.tables import ATTRIBUTES, TransitionTable, start_of, table_of
from verify.mdp.options import literal, written_options
from verify.mdp.start import Start

# These leave each step's successor and reward as they are.
HARMLESS_WRAPPERS = {
    "TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics", "RecordVideo",
    "RenderCollection", "HumanRendering", "ExposePOMDPStateWrapper", "ObsCastWrapper",
}  # fmt: skip


def from_gym(env: Any, *, start: Start | None = None, episodes: Episodes = "restart") -> MDP:
    """Read the outermost table of transitions and, unless ``start`` is given, the law of the first state."""
    layers = _layers(env)
    core = layers[-1]
    name = f"gym:{getattr(getattr(core, 'spec', None), 'id', type(core).__name__)}"
    depth, table = _outermost_table(layers, name)
    owner, notes = layers[depth], list(table.notes)
    if getattr(owner, "fickle_passenger", False):
        raise InputError(
            f"with fickle_passenger, {name} changes destinations in step(), and its P omits that"
        )
    wrappers = [type(layer).__name__ for layer in layers[:-1]]
    for wrapper in wrappers[:depth]:
        if wrapper not in HARMLESS_WRAPPERS:
            inside = "env.unwrapped" if owner is core else f"the {wrappers[depth]} inside it"
            raise InputError(f"P does not show what the wrapper {wrapper} does: to ignore it, pass {inside}")
    if "TimeLimit" in wrappers:
        notes.append("The environment's time limit is ignored.")
    if start is None:
        start, borrowed = _start(layers[depth:], table, name)
        notes += borrowed
    mdp = from_edges(table.edges, name=name, start=start, episodes=episodes)
    return replace(mdp, notes=(*notes, *mdp.notes))


def make_gym(spec: str, *, start: Start | None, episodes: Episodes) -> MDP:
    """``from_gym`` on what ``gymnasium.make`` gives for ``[module:]ID[:key=value,…]``, under its ``seed``."""
    env_id, *rest = re.split(r":(?=[^:]*=|$)", spec, maxsplit=1)
    options: dict[str, Any] = {key: literal(value) for key, value in written_options("".join(rest)).items()}
    module, colon, registered = env_id.rpartition(":")
    seed = options.get("seed", 0)
    try:
        import gymnasium
    except ImportError:
        raise InputError("gym: needs Gymnasium: pip install gymnasium") from None
    if colon:
        with seeded(0):  # A module is imported only once, so its own draws cannot follow the seed.
            load_module(module)  # Importing it registers its environments.

    def read() -> MDP:
        try:
            with (
                seeded(seed),
                warnings.catch_warnings(record=True),
            ):  # they repeat the error, or speak of steps
                env = gymnasium.make(registered, **options)
        except Exception as error:  # an environment may raise anything at a bad option
            why = str(error).partition(" was raised from")[0]
            if "seed" in options and "unexpected keyword argument 'seed'" in why:
                del options["seed"]
                return read()
            raise InputError(f"Gymnasium cannot make {env_id!r}: {type(error).__name__}: {why}") from None
        with closing(env), seeded(seed):
            for key, parameter in signature(type(env.unwrapped)).parameters.items():
                if isinstance(parameter.default, bool) and options.get(key, False) not in (True, False):
                    raise InputError(f"{key} must be true or false, not {options[key]!r}")
            return from_gym(env, start=start, episodes=episodes)

    first, mdp = read(), read()  # The first may differ, since it imports code that may draw or seed.
    if _same(first, mdp) or _same(mdp, read()):
        return mdp
    note = "The environment differs each time it is made: it draws from a source that no seed fixes."
    return replace(mdp, notes=(note, *mdp.notes))


def _same(one: MDP, other: MDP) -> bool:
    arrays = [(mdp.P.offsets, mdp.P.succ, mdp.P.prob, mdp.paid, mdp.start) for mdp in (one, other)]
    return all(map(np.array_equal, *arrays))


def _layers(env: Any) -> list[Any]:
    """The wrappers from the outside in, and then the environment itself."""
    layers, core = [env], getattr(env, "unwrapped", env)
    while layers[-1] is not core:
        layers.append(getattr(layers[-1], "env", core))
    return layers


def _outermost_table(layers: list[Any], name: str) -> tuple[int, TransitionTable]:
    """The table and its layer. A wrapper that only passes on what is inside it has no table of its own."""
    for depth, layer in enumerate(layers):
        inside = layers[depth + 1 :]
        is_own = any(
            hasattr(layer, key) and all(getattr(layer, key) is not getattr(x, key, None) for x in inside)
            for key in ATTRIBUTES
        )
        if is_own and (table := table_of(layer, name)):
            return depth, table
    raise InputError(
        f"{name} has no table of transitions (P, or transition_matrix and reward_matrix), "
        "so its MDP is unknown"
    )


def _start(layers: list[Any], table: TransitionTable, name: str) -> tuple[Start, list[str]]:
    """The start and any note on it. A wrapper with as many states may leave it to what it wraps."""
    for layer in layers:
        if (law := start_of(layer, name)) is None:
            continue
        start = {state: p for state, p in law.items() if p} if isinstance(law, dict) else law
        if layer is layers[0]:
            return start, []
        inner = table_of(layer, name)
        if (inner.states if inner else len(law) if isinstance(law, dict) else None) == table.states:
            return start, [
                f"{type(layers[0]).__name__} has no start of its own, so the one inside it is used."
            ]
        break
    raise InputError(f"{name} has no initial_state_distrib for its table: give a start")
