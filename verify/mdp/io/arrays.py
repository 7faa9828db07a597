"""An MDP from arrays, dense or sparse, laid out as in pymdptoolbox, QuantEcon or MATLAB's toolbox.

There are S states and A actions. Every P is first flattened to one row for each pair.
"""

import math
from typing import Any

import numpy as np
from scipy import sparse

from verify.base.errors import InputError
from verify.base.numbers import Array
from verify.mdp.build import Episodes, from_columns
from verify.mdp.core import MDP
from verify.mdp.limits import check_size
from verify.mdp.start import Start

LAYOUTS = {"pymdptoolbox": "(A, S, S)", "quantecon": "(S, A, S)"}
Shape = tuple[int, ...]


def from_arrays(
    P: Any,
    R: Any,
    *,
    layout: str | None = None,
    s_indices: Any = None,
    a_indices: Any = None,
    name: str = "arrays",
    start: Start | None = None,
    episodes: Episodes = "restart",
) -> MDP:
    """Build from transition probabilities P and rewards R.

    P is (A, S, S) in the layout ``"pymdptoolbox"`` and (S, A, S) in ``"quantecon"``, as one array or a list
    of matrices; ``layout`` is needed when S = A. P may also be one matrix with a row for each pair: either
    of those shapes flattened, or the pairs listed by ``s_indices`` and ``a_indices``. In the layout
    ``"matlab"``, P is one array of shape (S, S, A).

    R is (S, A), (S,), one reward for each row of a matrix P, or of P's shape. A pair's reward of −inf
    means that the state lacks the action.
    """
    if layout is not None and str(layout).lower() not in (*LAYOUTS, "matlab"):
        raise InputError(f"layout must be {', '.join(LAYOUTS)} or matlab, not {layout!r:.40}")
    if layout and layout.lower() == "matlab":
        P, R, layout = *_actions_first(P, R), "pymdptoolbox"
    shape, rows = _flattened(P, "P")
    S = shape[-1]
    if s_indices is None and a_indices is None:
        x, a = _pairs(shape, layout and layout.lower())
    else:
        x, a = _listed_pairs(shape, s_indices, a_indices)
    A = int(a.max()) + 1
    check_size(states=S, actions=A)

    # An edge of probability 0 for each pair makes an empty row fail like any other that misses 1.
    row = np.concatenate([rows.row, np.arange(len(x))])
    y, p = np.concatenate([rows.col, x]), np.concatenate([rows.data, np.zeros(len(x))])
    reward_shape, rewards = _flattened(R, "R")
    if reward_shape == shape and not (len(shape) == 2 and shape == (S, A)):
        r, offered = rewards.tocsr()[row, y], np.ones(len(row), dtype=bool)
    else:
        r = _pair_rewards(reward_shape, rewards, shape, x, a)[row]
        offered = r != -np.inf
    for state in np.flatnonzero(np.bincount(x[row[offered]], minlength=S) == 0)[:1]:
        raise InputError(f"state {state} has no action: none is listed with a reward above −inf")
    columns = [column[offered] for column in (x[row], a[row], y, p, r)]
    return from_columns(columns, range(S), range(A), name=name, start=start, episodes=episodes)


def _actions_first(P: Any, R: Any) -> tuple[Any, Any]:
    """MATLAB's (S, S, A) as (A, S, S). With one action, it drops the last axis."""
    if _is_list_of_matrices(P) or _is_list_of_matrices(R):
        raise InputError("layout=matlab takes whole arrays: for a matrix for each action, give pymdptoolbox")
    shape, reward_shape = _flattened(P, "P")[0], _flattened(R, "R")[0]
    if len(shape) < 2 or shape[0] != shape[1] or (len(reward_shape) == 3 and reward_shape != shape):
        raise InputError(f"P and R have shapes {shape} and {reward_shape}, which do not fit (S, S, A)")
    return (
        np.transpose(P, (2, 0, 1)) if len(shape) == 3 else P,
        np.transpose(R, (2, 0, 1)) if len(reward_shape) == 3 else R,
    )


def _is_list_of_matrices(values: Any) -> bool:
    listed = isinstance(values, list | tuple) or (getattr(values, "dtype", 0) == "O" and values.ndim == 1)
    return listed and any(sparse.issparse(block) or getattr(block, "ndim", 0) == 2 for block in values)


def _pairs(shape: Shape, layout: str | None) -> tuple[Array, Array]:
    """The state and the action of each row."""
    S, rows = shape[-1], math.prod(shape[:-1])
    if len(shape) == 3:
        fits = [name for name, size in zip(LAYOUTS, (shape[1], shape[0]), strict=True) if size == S]
    else:
        fits = list(LAYOUTS) if len(shape) == 2 and rows % S == 0 else []
    if not fits or (layout and layout not in fits):
        expected = LAYOUTS[layout] if layout else " or ".join(LAYOUTS.values())
        hint = ": for (S, S, A) give layout=matlab" if len(shape) == 3 and shape[0] == shape[1] else ""
        raise InputError(f"P has shape {shape}, which is not {expected}{hint}")
    if layout is None and len(fits) == 2 and 1 < S < rows:
        choices = " or ".join(f"layout={name} for {order}" for name, order in LAYOUTS.items())
        third = ", or layout=matlab for (S, S, A)" if len(shape) == 3 else ""
        raise InputError(f"P's shape {shape} fits both layouts: give {choices}{third}")
    if (layout or fits[0]) == "quantecon":
        return np.divmod(np.arange(rows), rows // S)
    return np.divmod(np.arange(rows), S)[::-1]


def _listed_pairs(shape: Shape, s_indices: Any, a_indices: Any) -> tuple[Array, Array]:
    x, a = np.asarray(s_indices), np.asarray(a_indices)
    if len(shape) != 2 or not all(c.shape == shape[:1] and c.dtype.kind in "iu" for c in (x, a)):
        raise InputError("s_indices and a_indices must each hold one whole number for each row of a matrix P")
    if min(x.min(), a.min()) < 0 or x.max() >= shape[1]:
        raise InputError(f"s_indices must lie in 0 to {shape[1] - 1}, and a_indices must be at least 0")
    check_size(actions=int(a.max()) + 1)
    return x.astype(np.int64), a.astype(np.int64)


def _pair_rewards(shape: Shape, R: Any, P_shape: Shape, x: Array, a: Array) -> Array:
    """One reward for each row of P."""
    S, A = P_shape[-1], int(a.max()) + 1
    if len(P_shape) == 2 and shape == P_shape[:1]:
        return R.toarray()[0]
    if shape == (S,):
        return R.toarray()[0, x]
    if shape == (S, A):
        return R.toarray()[x, a]
    raise InputError(f"R has shape {shape}, but P needs {(S, A)}, {(S,)} or {P_shape}")


def _flattened(values: Any, what: str) -> tuple[Shape, Any]:
    """An array's shape, and its nonzero entries as a sparse matrix of floats with the same last axis."""
    if _is_list_of_matrices(values):
        check_size(edges=sum(block.nnz for block in values if sparse.issparse(block)))
        shapes, blocks = zip(*(_flattened(block, what) for block in values), strict=True)
        if len(set(shapes)) > 1:
            raise InputError(f"the matrices in {what} differ in shape: {sorted(set(shapes))[:2]}")
        return (len(blocks), *shapes[0]), sparse.vstack(blocks, format="coo")
    if not sparse.issparse(values):
        try:
            values = np.asarray(values)
            values = values.astype(float) if values.dtype in ("O", "f2") else values
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{what} must be a rectangular array of numbers") from None
    shape = values.shape
    if values.dtype.kind not in "biuf":
        raise InputError(f"{what} must hold real numbers, not {values.dtype}")
    if not 1 <= len(shape) <= 3 or 0 in shape:
        raise InputError(f"{what} has shape {shape}, which fits no MDP")
    rows = math.prod(shape[:-1])
    stored = values.nnz if sparse.issparse(values) else np.count_nonzero(values)
    check_size(states=shape[-1] if len(shape) > 1 else 1, edges=max(rows, shape[-1], int(stored)))
    if sparse.issparse(values):
        entries = sparse.coo_array(values)
        coords, data = entries.coords, entries.data
    else:
        coords = values.nonzero()
        data = values[coords]
    row, column = np.divmod(np.ravel_multi_index(coords, shape), shape[-1])
    return shape, sparse.coo_array((data.astype(float), (row, column)), shape=(rows, shape[-1]))
