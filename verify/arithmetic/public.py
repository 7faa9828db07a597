"""``verify.log`` and its kin. Each takes a number or an array, and raises where it is undefined.

They give floats while a case is tried in floats, and checked numbers while one is judged. Anywhere else a
float gives a float, and a whole number or a fraction gives a checked number.
"""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from verify.arithmetic import functions
from verify.arithmetic.arithmetics import searching
from verify.arithmetic.judgement import active
from verify.base.numbers import Operand
from verify.base.work import spend


def _entry_by_entry(function: Callable[..., Operand]) -> Callable[..., Operand]:
    @wraps(function)
    def on_arrays(*args: Any, **named: Any) -> Operand:
        if any(isinstance(x, np.ndarray) for x in args):
            spend(2 * max(map(np.size, args)))
            return np.array(np.asarray(np.frompyfunc(function, len(args), 1)(*args)).tolist())
        return function(*args, **named)

    return on_arrays


def _in_floats(*args: Operand) -> bool:
    return not active.get() and (searching.get() or any(isinstance(x, float) for x in args))


@_entry_by_entry
def log(x: Operand) -> Operand:
    """The natural logarithm."""
    if x <= 0:
        raise ValueError(f"the logarithm of {x} is undefined")
    return math.log(x) if _in_floats(x) else functions.log(x)


@_entry_by_entry
def sqrt(x: Operand) -> Operand:
    if not _in_floats(x):
        return functions.sqrt(x)
    if x < 0:
        raise ValueError(f"the square root of {x} is undefined")
    return math.sqrt(x)


@_entry_by_entry
def exp(x: Operand) -> Operand:
    return math.exp(x) if _in_floats(x) else functions.exp(x)


@_entry_by_entry
def power(x: Operand, y: Operand) -> Operand:
    if not _in_floats(x, y):
        return functions.real_power(x, y)
    if (x < 0 and y != int(y)) or (x == 0 and y < 0):
        raise ValueError(f"{x} to the power {y} is undefined")
    return math.pow(x, y)
