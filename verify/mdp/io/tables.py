"""The ways in which an environment lists its transitions: as toy-text, rlberry or seals does."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from typing import Any, NamedTuple

import numpy as np

from verify.base.errors import InputError
from verify.base.numbers import Array
from verify.mdp.build import Edge
from verify.mdp.io.seeding import seeded

ATTRIBUTES = ("P", "R", "transition_matrix", "reward_matrix")
STARTS = ("initial_state_distrib", "initial_state_distribution", "initial_state_dist", "isd")
DRAWS = 1000  # of the first state, where only a method gives it


class TransitionTable(NamedTuple):
    states: int
    edges: Iterator[Edge]
    notes: tuple[str, ...] = ()


def table_of(env: Any, name: str) -> TransitionTable | None:
    P = getattr(env, "P", None)
    if isinstance(P, Mapping | list | tuple):
        return TransitionTable(len(P), _listed_edges(P))
    if isinstance(P, np.ndarray) and hasattr(env, "R"):
        return _rlberry(env, name)
    if hasattr(env, "transition_matrix") and hasattr(env, "reward_matrix"):
        return _seals(env, name)
    return None


def start_of(env: Any, name: str) -> Any:
    """A state, or a probability for each state, or None if the environment does not say."""
    methods = [vars(kind)["initial_state"] for kind in type(env).__mro__ if "initial_state" in vars(kind)]
    concrete = [method for method in methods if not getattr(method, "__isabstractmethod__", False)]
    if hasattr(env, "initial_state_dist") and len(concrete) > 1:
        return _only_start(env, name)
    law = next((getattr(env, key) for key in STARTS if hasattr(env, key)), None)
    return law if law is None or np.isscalar(law) else dict(_items(law))


def _only_start(env: Any, name: str) -> int:
    """In seals a subclass may override ``initial_state``, and leave a wrong ``initial_state_dist`` behind."""
    twin = copy(env)
    twin.np_random = np.random.default_rng(0)
    with seeded(0):
        first, *others = {int(twin.initial_state()) for _ in range(DRAWS)}
    if others:
        raise InputError(
            f"{name} draws its start in its own initial_state(), by an unknown law: give a start"
        )
    return first


def _rlberry(env: Any, name: str) -> TransitionTable:
    """P is (S, A, S) and R is (S, A). An episode ends on the step *from* a terminal state."""
    P, R = env.P, np.asarray(env.R)
    if P.ndim != 3 or P.shape != (*R.shape, len(P)):
        raise InputError(
            f"{name} has P of shape {P.shape} and R of shape {R.shape}, not (S, A, S) and (S, A): "
            "pass them to from_arrays"
        )
    is_terminal = getattr(env, "is_terminal", lambda _: False)
    return TransitionTable(len(P), _array_edges(P, R, lambda x, _: is_terminal(x)))


def _seals(env: Any, name: str) -> TransitionTable:
    """An episode ends on the step *into* a terminal state. Before any step, the horizon ends none."""
    P, R = np.asarray(env.transition_matrix), np.asarray(env.reward_matrix)
    if P.ndim != 3 or P.shape[2] != len(P) or R.shape != P.shape[: R.ndim]:
        raise InputError(
            f"{name} has a transition_matrix of shape {P.shape} and a reward_matrix of shape {R.shape}, "
            "not (S, A, S) and its first axes: pass them to from_arrays"
        )
    notes = []
    if getattr(env, "horizon", None) is not None:
        notes.append(f"The environment's horizon of {env.horizon} steps is ignored.")
    if hasattr(env, "observation_matrix"):
        notes.append("The agent sees the state, and not the environment's observation of it.")
    terminal = getattr(env, "terminal", lambda *_: False)
    return TransitionTable(len(P), _array_edges(P, R, lambda _, y: terminal(y, 0)), tuple(notes))


def _array_edges(P: Array, R: Array, ends: Callable[[int, int], bool]) -> Iterator[Edge]:
    """R has the first axes of P. An edge of probability 0 makes an empty row fail as one that misses 1."""
    for x, a in np.ndindex(P.shape[:2]):
        for y in np.flatnonzero(P[x, a]).tolist() or [x]:
            yield x, a, None if ends(x, y) else y, P[x, a, y], R[(x, a, y)[: R.ndim]]


def _listed_edges(P: Any) -> Iterator[Edge]:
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
