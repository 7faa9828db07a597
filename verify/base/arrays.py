"""Objects whose state is numbers and arrays, and whose one body of code serves floats and fractions."""

import math
from fractions import Fraction
from typing import Any

import numpy as np

from verify.base.arithmetic import Array, rational
from verify.base.whole import Whole


def settle_arithmetic(owner: object, exact: bool) -> None:
    """Put each of an object's numbers and arrays, and each constant of its class, in one arithmetic."""
    for name, value in (class_members(owner) | vars(owner)).items():
        if is_numeric(value) and not name.startswith("__"):
            vars(owner)[name] = in_arithmetic(value, exact)


def class_members(owner: object) -> dict[str, Any]:
    """What the object's class defines or inherits, as it was written."""
    return {name: x for cls in reversed(type(owner).__mro__) for name, x in vars(cls).items()}


def is_numeric(value: Any) -> bool:
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biuf" or (value.dtype == object and all(map(is_numeric, value.flat)))
    return isinstance(value, int | float | Fraction)


def in_arithmetic(value: Any, exact: bool) -> Any:
    """Whole numbers stay whole. In fractions, dividing one of them gives a fraction."""
    if not isinstance(value, np.ndarray):
        return _number(value, exact)
    if value.dtype == bool or (value.dtype != object and not exact):
        return value
    entries = [_number(x, exact) for x in value.flat]
    return np.array(entries, dtype=object if exact else None).reshape(value.shape)


def as_counts(counts: Array, exact: bool) -> Array:
    """A copy, of whole numbers that divide into fractions if it is exact."""
    return in_arithmetic(counts, exact) if exact else counts.copy()


def _number(x: Any, exact: bool) -> Any:
    if isinstance(x, bool | np.bool_):
        return bool(x)
    if isinstance(x, int | np.integer):
        return Whole(x) if exact else int(x)
    return rational(x) if exact and abs(x) < math.inf else float(x)
