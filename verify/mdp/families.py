"""The built-in MDPs. Each family is a function whose keywords are the keys of its spec."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from inspect import Parameter, signature

import numpy as np

from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.mdp.build import Edge, from_columns
from verify.mdp.core import MDP
from verify.mdp.hard import halves, rare_doors
from verify.mdp.limits import check_size
from verify.mdp.start import Start


def riverswim(n: int = 6) -> MDP:
    """Strehl and Littman (2008): drift left to a small reward, or swim right to a large one."""
    _at_least(3, n=n)
    check_size(states=n)
    edges: list[Edge] = [(0, 0, 0, 1, 5), (0, 1, 0, 0.7, 0), (0, 1, 1, 0.3, 0)]
    edges += [(x, 0, x - 1, 1, 0) for x in range(1, n)]
    edges += [(x, 1, x + move, p, 0) for x in range(1, n - 1) for move, p in [(-1, 0.1), (0, 0.6), (1, 0.3)]]
    edges += [(n - 1, 1, n - 1, 0.3, 10_000), (n - 1, 1, n - 2, 0.7, 0)]
    return _build(edges, range(n), ["left", "right"], start={1: 0.5, 2: 0.5})


def sixarms() -> MDP:
    """Strehl and Littman (2008): from a hub, the rooms that are harder to reach pay more."""
    edges: list[Edge] = []
    for arm, (p, pay) in enumerate(
        [(1, 50), (0.15, 133), (0.1, 300), (0.05, 800), (0.03, 1660), (0.01, 6000)]
    ):
        room = arm + 1
        edges += [(0, arm, room, p, 0), (0, arm, 0, 1 - p, 0)]
        for a in range(6):
            stays = a != 4 if room == 1 else a == arm
            edges.append((room, a, room, 1, pay) if stays else (room, a, 0, 1, 0))
    return _build(edges, range(7), range(6))


def chain(n: int = 5) -> MDP:
    """Forward pays 10 at the far end, back resets and pays 2, and one action in five is flipped."""
    _at_least(2, n=n)
    check_size(states=n)
    edges: list[Edge] = []
    for x in range(n):
        for a, (forward, back) in enumerate([(0.8, 0.2), (0.2, 0.8)]):
            edges += [(x, a, min(x + 1, n - 1), forward, 10 * (x == n - 1)), (x, a, 0, back, 2)]
    return _build(edges, range(n), ["forward", "back"])


def lock(n: int = 6, k: int = 2, seed: int = 0) -> MDP:
    """A combination lock: in each state one action advances and the rest reset. The last stays, paying 1."""
    _at_least(1, n=n, k=k)
    check_size(states=n, actions=k)
    x, a = np.divmod(np.arange(n * k), k)
    right = a == _generator(seed).integers(k, size=n)[x]
    columns = x, a, np.where(right, np.minimum(x + 1, n - 1), 0), np.ones(n * k), right & (x == n - 1)
    return from_columns(columns, range(n), range(k), name="")


def random(n: int = 8, k: int = 2, successors: int = 0, seed: int = 0) -> MDP:
    """Uniform successors (0 means 3, or n if fewer), a uniform law on them, a reward uniform in [0, 1)."""
    successors = successors or min(3, n)
    _at_least(1, n=n, k=k, successors=successors)
    if successors > n:
        raise InputError(f"successors must be at most n = {n}, not {successors}")
    check_size(states=n, actions=k, edges=n * k * successors)
    rng = _generator(seed)
    y = np.concatenate([np.sort(rng.choice(n, successors, replace=False)) for _ in range(n * k)])
    p = rng.dirichlet(np.ones(successors), size=n * k).ravel()
    x, a = np.divmod(np.arange(n * k).repeat(successors), k)
    return from_columns((x, a, y, p, rng.random(n * k).repeat(successors)), range(n), range(k), name="")


def lower_bound(n: int = 4, k: int = 3, gap: float = 0.05, seed: int = 0) -> MDP:
    """Strehl, Li and Littman (2009): n bandits, each with a sure arm that pays 1/2 + gap and k − 1 coins.

    The seed picks at most one coin a state that wins with probability 1/2 + 2·gap; the others are fair.
    """
    _at_least(1, n=n)
    _at_least(2, k=k)
    if not 0 < gap <= 0.25:
        raise InputError(f"gap must lie in (0, 1/4], not {gap:g}")
    check_size(states=n + 2, actions=k, edges=4 * n * k)
    plus, minus = n, n + 1
    edges: list[Edge] = []
    for x, lucky in enumerate(_generator(seed).integers(k, size=n)):
        edges.append((x, 0, plus, 1, 0.5 + gap))
        for a in range(1, k):
            edge = 2 * gap * (a == lucky)
            edges += [(x, a, plus, 0.5 + edge, 1), (x, a, minus, 0.5 - edge, 0)]
        edges += [(end, a, x, 1 / n, 0) for end in (plus, minus) for a in range(k)]
    return _build(edges, [*range(1, n + 1), "+", "-"], range(k))


def rare_state(q: float = 0.01) -> MDP:
    """State 0 pays nothing and leads, with probability q, to the one state where the action matters."""
    if not 0 < q <= 1:
        raise InputError(f"q must lie in (0, 1], not {q:g}")
    edges = [edge for a in (0, 1) for edge in [(0, a, 0, 1 - q, 0), (0, a, 1, q, 0), (1, a, 0, 1, a)]]
    return _build(edges, range(2), range(2))


def tight_cycle(swap: int = 0) -> MDP:
    """A cycle of two states. State 0's actions pay 9/10 and 1, or with swap=1 the other way round."""
    if swap not in (0, 1):
        raise InputError(f"swap must be 0 or 1, not {swap}")
    edges = [(0, swap, 1, 1, 0.9), (0, 1 - swap, 1, 1, 1), (1, 0, 0, 1, 0), (1, 1, 0, 1, 0)]
    return _build(edges, range(2), range(2))


def coin() -> MDP:
    """State 0 pays 1 and moves to 0 or 1 with equal odds; state 1 returns."""
    return _build([(0, 0, 0, 0.5, 1), (0, 0, 1, 0.5, 1), (1, 0, 0, 1, 0)], range(2), range(1))


def return_coin() -> MDP:
    """State 0 pays 1 and moves to 1; state 1 moves to 0 or 1 with equal odds."""
    return _build([(0, 0, 1, 1, 1), (1, 0, 0, 0.5, 0), (1, 0, 1, 0.5, 0)], range(2), range(1))


def ring(n: int = 19, at: int = 17) -> MDP:
    """A sure cycle 0 → 1 → … → n − 1 → 0 that pays 1 in state ``at`` alone."""
    _at_least(1, n=n)
    check_size(states=n)
    if not 0 <= at < n:
        raise InputError(f"at must be a state from 0 to {n - 1}, not {at}")
    return _build([(x, 0, (x + 1) % n, 1, x == at) for x in range(n)], range(n), range(1))


_ALL: list[Callable[..., MDP]] = [
    riverswim, sixarms, chain, lock, random, lower_bound, rare_state, tight_cycle, coin, return_coin, ring,
    rare_doors, halves,
]  # fmt: skip
FAMILIES = {family.__name__.replace("_", "-"): family for family in _ALL}


def from_family(family: str, options: dict[str, object], *, name: str) -> MDP:
    """Call a family, once the options' keys and types match its signature."""
    parameters = _parameters(family)
    arguments: dict[str, float] = {}
    for key, value in options.items():
        if key not in parameters:
            raise InputError(f"unknown key {key!r}: {family} takes {', '.join(parameters) or 'no keys'}")
        whole = parameters[key].annotation is int
        if not isinstance(value, int | float) or (whole and value != int(value)):
            raise InputError(f"{key} must be a {'whole number' if whole else 'number'}, not {value!r}")
        arguments[key] = int(value) if whole else value
    built = _built(family, **arguments)
    P = Kernel(built.K, built.P.offsets.copy(), built.P.succ.copy(), built.P.prob.copy())
    return replace(built, P=P, reward=built.reward.copy(), start=built.start.copy(), name=name)


@cache
def _parameters(family: str) -> Mapping[str, Parameter]:
    return signature(FAMILIES[family]).parameters


@lru_cache(maxsize=2, typed=True)
def _built(family: str, **arguments: float) -> MDP:
    """A loop over seeds names one MDP again and again. Each caller gets a copy, which it may spoil."""
    return FAMILIES[family](**arguments)


def _build(edges: Iterable[Edge], states: Sequence, actions: Sequence, start: Start | None = None) -> MDP:
    return from_columns(list(np.array(edges, dtype=float).T), states, actions, name="", start=start)


def _at_least(least: int, **values: int) -> None:
    for key, value in values.items():
        if value < least:
            raise InputError(f"{key} must be at least {least}, not {value}")


def _generator(seed: int) -> np.random.Generator:
    _at_least(0, seed=seed)
    return np.random.default_rng(seed)
