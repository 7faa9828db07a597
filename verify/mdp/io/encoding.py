"""An MDP as JSON, without loss. Witnesses and traces embed this form.

Each edge is ``[x, a, y, probability, reward]``, with x, a and y as indices, in increasing order.
An exact MDP's numbers are strings such as ``"1/3"``; a float MDP's are JSON numbers.
If its rows differ by stage, ``earlier`` lists the stages before the last in the same form.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Any, Generic, TypeVar

import msgspec
import numpy as np

from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.base.numbers import FRACTION, Array, Number, is_exact, rational
from verify.base.text import written
from verify.mdp.core import MDP
from verify.mdp.limits import MAX_REWARD, check_size

FLOAT_TOLERANCE = 1e-9  # how far from 1 a law in floats may sum
LARGEST = 2 * MAX_REWARD  # the largest reward after the largest shift
_Fraction = Annotated[str, msgspec.Meta(pattern=rf"^{FRACTION.pattern}\Z")]
_Number = TypeVar("_Number")


class _Arithmetic(msgspec.Struct):
    exact: bool


class _Stored(msgspec.Struct, Generic[_Number]):
    name: str
    states: tuple[str, ...]
    actions: tuple[tuple[str, ...], ...]
    start: list[_Number]
    edges: list[tuple[int, int, int, _Number, _Number]]
    shift: _Number
    notes: tuple[str, ...]
    earlier: tuple[dict[str, Any], ...] = ()


def to_json(mdp: MDP) -> dict[str, Any]:
    exact = is_exact(mdp.reward)

    def stored(values: Any) -> list[Any]:
        return [str(rational(value)) if exact else float(value) for value in values]

    x, a = np.divmod(mdp.P.pair, mdp.K)
    columns = x.tolist(), a.tolist(), mdp.P.succ.tolist(), stored(mdp.P.prob), stored(mdp.reward)
    return {
        "name": mdp.name,
        "exact": exact,
        "states": list(mdp.states),
        "actions": [list(labels) for labels in mdp.actions],
        "start": stored(mdp.start),
        "edges": [list(edge) for edge in zip(*columns, strict=True)],
        "shift": stored([mdp.shift])[0],
        "notes": list(mdp.notes),
    } | ({"earlier": list(map(to_json, mdp.earlier))} if mdp.earlier else {})


def from_json(data: Any) -> MDP:
    """The MDP that ``to_json`` wrote. Anything that is not a valid MDP raises InputError."""
    try:
        exact = msgspec.convert(data, _Arithmetic).exact
        return _built(msgspec.convert(data, _Stored[_Fraction] if exact else _Stored[int | float]), exact)
    except msgspec.ValidationError as error:
        raise _invalid(str(error)) from None


def _built(stored: _Stored[Any], exact: bool) -> MDP:
    states, actions = stored.states, stored.actions
    N = len(states)
    _require(0 < N == len(set(states)), "'states' must hold at least one label, and none twice")
    _require(len(actions) == N, f"'actions' must hold one list for each of the {N} states")
    K = len(actions[0])
    _require(all(0 < K == len(row) for row in actions), "all states need the same positive number of actions")
    check_size(states=N, actions=K, edges=len(stored.edges))
    P = _kernel(stored.edges, N, K, exact)
    reward = _numbers([edge[4] for edge in stored.edges], exact, "a reward", LARGEST)
    start = _numbers(stored.start, exact, "a start probability", 1)
    _require(len(start) == N, f"'start' must hold one probability for each of the {N} states")
    _require(_is_one(start.sum(), exact), f"'start' sums to {written(start.sum())}, not 1")
    (shift,) = _numbers([stored.shift], exact, "the shift", LARGEST).tolist()
    earlier = tuple(map(from_json, stored.earlier))
    for stage in earlier:
        is_alike = stage.R.shape == (N, K) and is_exact(stage.reward) == exact and not stage.earlier
        _require(is_alike, "an earlier stage differs from it in size or in arithmetic")
    return MDP(P, reward, start, stored.name, states, actions, shift, stored.notes, earlier=earlier)


def _kernel(edges: Sequence[tuple], N: int, K: int, exact: bool) -> Kernel:
    for i, edge in enumerate(edges):
        if not all(0 <= j < size for j, size in zip(edge, (N, K, N), strict=False)):
            raise _invalid(f"edge {i} must name states from 0 to {N - 1} and an action from 0 to {K - 1}")
    x, a, y = np.array([edge[:3] for edge in edges], dtype=np.int64).reshape(-1, 3).T
    pair = x * K + a
    for i in np.flatnonzero(np.diff(pair * N + y) <= 0)[:1]:
        raise _invalid(f"edge {i + 1} is repeated or out of order")
    sizes = np.bincount(pair, minlength=N * K)
    for i in np.flatnonzero(sizes == 0)[:1]:
        raise _invalid(f"state {i // K}, action {i % K} has no edges")
    prob = _numbers([edge[3] for edge in edges], exact, "a probability", 2)
    _require((prob > 0).all(), "an edge has probability 0")
    P = Kernel(K, np.concatenate([[0], np.cumsum(sizes)]), y.copy(), prob)
    sums = P.total(prob)
    for i, j in np.argwhere(~_is_one(sums, exact))[:1]:
        raise _invalid(f"the probabilities of state {i}, action {j} sum to {written(sums[i, j])}, not 1")
    return P


def _numbers(values: list[Any], exact: bool, what: str, most: float) -> Array:
    """A whole number may be too large for a float, so its range is checked first."""
    numbers = list(map(Fraction, values)) if exact else values
    for value, number in zip(values, numbers, strict=True):
        if not 0 <= number <= most:
            raise _invalid(f"{what} is out of range: {value!r:.40}")
    return np.array(numbers, dtype=object if exact else float)


def _is_one(total: Number | Array, exact: bool) -> Any:
    return np.abs(total - 1) <= (0 if exact else FLOAT_TOLERANCE)


def _require(condition: Any, why: str) -> None:
    if not condition:
        raise _invalid(why)


def _invalid(why: str) -> InputError:
    return InputError(f"the stored MDP is not valid: {why}")
