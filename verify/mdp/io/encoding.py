"""An MDP as JSON, without loss. Witnesses and traces embed this form.

Each edge is ``[x, a, y, probability, reward]``, with x, a and y as indices, in increasing order.
An exact MDP's numbers are strings such as ``"1/3"``; a float MDP's are JSON numbers.
If its rows differ by stage, ``earlier`` lists the stages before the last in the same form.
"""

from fractions import Fraction
from typing import Any

import numpy as np

from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.base.numbers import FRACTION, Array, Number, is_exact, rational
from verify.mdp.core import MDP
from verify.mdp.limits import MAX_REWARD, check_size

FLOAT_TOLERANCE = 1e-9  # how far from 1 a law in floats may sum
LARGEST = 2 * MAX_REWARD  # the largest reward after the largest shift


def to_json(mdp: MDP) -> dict[str, Any]:
    exact = is_exact(mdp.reward)

    def written(values: Any) -> list[Any]:
        return [str(rational(value)) if exact else float(value) for value in values]

    x, a = np.divmod(mdp.P.pair, mdp.K)
    columns = x.tolist(), a.tolist(), mdp.P.succ.tolist(), written(mdp.P.prob), written(mdp.reward)
    return {
        "name": mdp.name,
        "exact": exact,
        "states": list(mdp.states),
        "actions": [list(labels) for labels in mdp.actions],
        "start": written(mdp.start),
        "edges": [list(edge) for edge in zip(*columns, strict=True)],
        "shift": written([mdp.shift])[0],
        "notes": list(mdp.notes),
    } | ({"earlier": list(map(to_json, mdp.earlier))} if mdp.earlier else {})


def from_json(data: Any) -> MDP:
    """The MDP that ``to_json`` wrote. Anything that is not a valid MDP raises InputError."""
    _require(isinstance(data, dict), "it is not an object")
    for key in ("name", "exact", "states", "actions", "start", "edges", "shift", "notes"):
        _require(key in data, f"it has no {key!r}")
    _require(isinstance(data["name"], str), "'name' must be text")
    exact = data["exact"]
    _require(isinstance(exact, bool), "'exact' must be true or false")

    states = tuple(_list(data["states"], str, "'states'"))
    actions = tuple(tuple(_list(row, str, "'actions'")) for row in _list(data["actions"], list, "'actions'"))
    N = len(states)
    _require(0 < N == len(set(states)), "'states' must hold at least one label, and none twice")
    _require(len(actions) == N, f"'actions' must hold one list for each of the {N} states")
    K = len(actions[0])
    _require(all(0 < K == len(row) for row in actions), "all states need the same positive number of actions")
    edges = _list(data["edges"], list, "'edges'")
    check_size(states=N, actions=K, edges=len(edges))
    _require(all(len(edge) == 5 for edge in edges), "each edge must be [x, a, y, probability, reward]")

    P = _kernel(edges, N, K, exact)
    reward = _numbers([edge[4] for edge in edges], exact, "a reward", 0, LARGEST)
    start = _numbers(_list(data["start"], object, "'start'"), exact, "a start probability", 0, 1)
    _require(len(start) == N, f"'start' must hold one probability for each of the {N} states")
    _require(_is_one(start.sum(), exact), f"'start' sums to {_shown(start.sum())}, not 1")
    (shift,) = _numbers([data["shift"]], exact, "the shift", 0, LARGEST).tolist()
    notes = tuple(_list(data["notes"], str, "'notes'"))
    earlier = tuple(map(from_json, _list(data.get("earlier", []), dict, "'earlier'")))
    for stage in earlier:
        is_alike = stage.R.shape == (N, K) and is_exact(stage.reward) == exact and not stage.earlier
        _require(is_alike, "an earlier stage differs from it in size or in arithmetic")
    return MDP(P, reward, start, data["name"], states, actions, shift, notes, earlier=earlier)


def _kernel(edges: list[list[Any]], N: int, K: int, exact: bool) -> Kernel:
    for i, edge in enumerate(edges):
        if not all(type(j) is int and 0 <= j < size for j, size in zip(edge, (N, K, N), strict=False)):
            raise _invalid(f"edge {i} must name states from 0 to {N - 1} and an action from 0 to {K - 1}")
    x, a, y = np.array([edge[:3] for edge in edges], dtype=np.int64).reshape(-1, 3).T
    pair = x * K + a
    for i in np.flatnonzero(np.diff(pair * N + y) <= 0)[:1]:
        raise _invalid(f"edge {i + 1} is repeated or out of order")
    sizes = np.bincount(pair, minlength=N * K)
    for i in np.flatnonzero(sizes == 0)[:1]:
        raise _invalid(f"state {i // K}, action {i % K} has no edges")
    prob = _numbers([edge[3] for edge in edges], exact, "a probability", 0, 2)
    _require((prob > 0).all(), "an edge has probability 0")
    P = Kernel(K, np.concatenate([[0], np.cumsum(sizes)]), y.copy(), prob)
    sums = P.total(prob)
    for i, j in np.argwhere(~_is_one(sums, exact))[:1]:
        raise _invalid(f"the probabilities of state {i}, action {j} sum to {_shown(sums[i, j])}, not 1")
    return P


def _numbers(values: list[Any], exact: bool, what: str, low: float, high: float) -> Array:
    numbers = []
    for value in values:
        if exact and not (isinstance(value, str) and FRACTION.fullmatch(value)):
            raise _invalid(f'{what} must be a fraction such as "1/3", not {value!r:.40}')
        if not exact and type(value) not in (int, float):
            raise _invalid(f"{what} must be a number, not {value!r:.40}")
        numbers.append(Fraction(value) if exact else value)
        if not low <= numbers[-1] <= high:
            raise _invalid(f"{what} is out of range: {value!r:.40}")
    return np.array(numbers, dtype=object if exact else float)


def _list(value: Any, kind: type, what: str) -> list[Any]:
    _require(isinstance(value, list), f"{what} must be a list")
    _require(all(isinstance(item, kind) for item in value), f"{what} holds an entry of the wrong type")
    return value


def _is_one(total: Number, exact: bool) -> Any:
    return abs(total - 1) <= (0 if exact else FLOAT_TOLERANCE)


def _shown(total: Number) -> str:
    """A sum in a few characters, even a fraction of thousands of digits."""
    return (
        str(total) if isinstance(total, Fraction) and total.denominator < 10**40 else f"{float(total):.12g}"
    )


def _require(condition: Any, why: str) -> None:
    if not condition:
        raise _invalid(why)


def _invalid(why: str) -> InputError:
    return InputError(f"the stored MDP is not valid: {why}")
