"""Objects whose state is numbers and arrays, and whose one body of code serves both arithmetics."""

from numbers import Real
from typing import Any

import numpy as np

from verify.arithmetic.arithmetics import Arithmetic


def put_in_arithmetic(owner: object, arithmetic: Arithmetic) -> None:
    """Convert each of an object's numbers and arrays, and each constant of its class. Whole ones stay so."""
    for name, value in (class_members(owner) | vars(owner)).items():
        if is_numeric(value) and not name.startswith("__"):
            vars(owner)[name] = _converted(value, arithmetic)


def class_members(owner: object) -> dict[str, Any]:
    """What the object's class defines or inherits, as it was written."""
    return {name: x for cls in reversed(type(owner).__mro__) for name, x in vars(cls).items()}


def is_numeric(value: Any) -> bool:
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype.kind in "biuf" or (value.dtype == object and all(map(is_numeric, value.flat)))
    return isinstance(value, Real)


def _converted(value: Any, arithmetic: Arithmetic) -> Any:
    if isinstance(value, np.ndarray):
        is_ready = value.dtype.kind in "biu" or value.dtype.kind == np.dtype(arithmetic.dtype).kind
        return value if is_ready else arithmetic.array(value)
    if isinstance(value, bool | np.bool_):
        return bool(value)
    return int(value) if isinstance(value, int | np.integer) else arithmetic.number(value)
