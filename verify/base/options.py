"""Check a value that the user gave. Each refusal names the option and the value."""

import math
from collections.abc import Collection
from fractions import Fraction
from typing import Any

from verify.base.errors import InputError
from verify.base.numbers import Operand, rational


def whole(name: str, value: Operand, most: int, least: int = 1) -> int | None:
    """A whole number in range, which may be given as 1e6; or None."""
    if value is None:
        return None
    if isinstance(value, str) or not (least <= value <= most * (1 + 1e-15) and value == int(value)):
        raise InputError(f"{name} must be a whole number from {least} to {most:.0e}, not {value}")
    return int(Fraction(str(value)) if isinstance(value, float) else value)


def between(name: str, value: Operand, default: Operand, below: float = math.inf) -> Operand:
    """A number strictly between 0 and ``below``, as a fraction."""
    if value is None:
        return default
    if isinstance(value, str) or not 0 < value < below or not 0 < rational(value) < below:
        allowed = "be a number above 0" if below == math.inf else f"lie strictly between 0 and {below}"
        raise InputError(f"{name} must {allowed}, not {value}")
    return rational(value)


def one_of(name: str, value: Any, allowed: Collection[str]) -> str:
    if not allowed:
        raise InputError(f"{name} cannot be {value!r}: there are none to choose from")
    if value not in tuple(allowed):
        raise InputError(f"{name} must be one of {', '.join(allowed)}, not {value!r}")
    return value
