"""The functions of ``math``, on single checked numbers. Each raises ValueError where it is undefined."""

import math
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

from flint import arb

from verify.arithmetic.numbers import (
    Ball,
    Checked,
    Exact,
    add,
    divide,
    multiply,
    nearby,
    number,
    power,
    real,
    subtract,
    through_balls,
)
from verify.base.numbers import Operand
from verify.base.work import spend

INF = math.inf
SMOOTH: dict[str, tuple] = {  # FLINT's, with the ends of each domain and whether those are left out
    "exp": (), "expm1": (), "sin": (), "cos": (), "tan": (), "atan": (), "sinh": (), "cosh": (), "tanh": (),
    "asinh": (), "erf": (), "erfc": (), "gamma": (), "lgamma": (0, INF, True), "log": (0, INF, True),
    "log1p": (-1, INF, True), "atanh": (-1, 1, True), "asin": (-1, 1, False), "acos": (-1, 1, False),
    "acosh": (1, INF, False),
}  # fmt: skip


def _smooth(name: str, low: float = -INF, high: float = INF, is_open: bool = False) -> Any:
    def function(x: Any) -> Operand:
        if type(x := real(x)) is float:
            return number(getattr(math, name)(x))
        if x < low or x > high or (is_open and x in (low, high)):
            raise ValueError(f"{name} of {x} is undefined")
        return through_balls(getattr(arb, name), low if x == low else high if x == high else x)

    return function


FUNCTIONS: dict[str, Callable[..., Any]] = {name: _smooth(name, *domain) for name, domain in SMOOTH.items()}
exp, _ln, _log1p = FUNCTIONS["exp"], FUNCTIONS["log"], FUNCTIONS["log1p"]


def log(x: Any, base: Any = None) -> Operand:
    """It is exact where x is a whole power of the base."""
    if base is None:
        return _ln(x)
    found = divide(_ln(x), _ln(base))
    if type(found) is Ball and abs(guess := round(nearby(found))) < 10**4 and found.arb.contains(guess):
        x, again = real(x), power(real(base), guess)
        return Exact(guess) if type(x) is type(again) is Exact and x == again else found
    return found


def sqrt(x: Any) -> Operand:
    if (x := real(x)) == -INF:
        raise ValueError("the square root of −∞ is undefined")
    return power(x, Exact(1, 2))


def cbrt(x: Any) -> Operand:
    return power(x, Exact(1, 3)) if number(x) >= 0 else -power(-number(x), Exact(1, 3))


def real_power(x: Any, y: Any) -> Operand:
    if number(y) < 0 and number(x) == 0:
        raise ValueError(f"0 to the power {y} is undefined")
    return power(real(x), y)


def total(terms: Iterable[Any], start: Any = 0, plus: Callable[[Any, Any], Any] = add) -> Any:
    for term in terms:
        spend(2)
        start = plus(start, term)
    return start


def hypot(*sides: Any) -> Operand:
    return sqrt(total(multiply(side, side) for side in sides))


def log_add_exp(x: Any, y: Any) -> Operand:
    low, high = sorted(map(real, (x, y)), key=nearby)
    return high if low == -INF or high == INF else add(high, _log1p(exp(subtract(low, high))))


def is_close(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0) -> bool:
    a, b = number(a), number(b)
    if float in (type(a), type(b)):
        return bool(a == b)
    return bool(abs(a - b) <= max(multiply(rel_tol, max(abs(a), abs(b))), number(abs_tol)))


def _counting(function: Callable[..., int]) -> Callable[..., int]:
    """``comb``, ``perm`` or ``factorial``. It is charged for first, as it may be too long to wait for."""

    def count(n: int, *k: int) -> int:
        factors = min(*k, n - k[0]) if function is math.comb else min(n, *k, n)
        spend((min(max(factors, 0), 10**12) * int(n).bit_length() / 10_000) ** 1.6)
        return function(n, *k)

    return count


def _of_its_kind(test: Callable[[float], bool]) -> Callable[[Any], bool]:
    return lambda x: test(x if type(x := number(x)) is float else 0.0)


FUNCTIONS |= {
    "log": log,
    "log2": lambda x: log(x, 2),
    "log10": lambda x: log(x, 10),
    "exp2": lambda x: real_power(2, x),
    "sqrt": sqrt,
    "cbrt": cbrt,
    "pow": real_power,
    "hypot": hypot,
    "atan2": lambda y, x: through_balls(arb.atan2, real(y), real(x)),
    "dist": lambda p, q: hypot(*(subtract(a, b) for a, b in zip(p, q, strict=True))),
    "fabs": lambda x: abs(real(x)),
    "copysign": lambda x, y: -abs(real(x)) if number(y) < 0 else abs(real(x)),
    "floor": lambda x: math.floor(number(x)),
    "ceil": lambda x: math.ceil(number(x)),
    "trunc": lambda x: math.trunc(number(x)),
    "fsum": lambda terms: total(terms, Exact(0)),
    "prod": lambda factors, start=1: reduce(multiply, factors, start),
    **{function.__name__: _counting(function) for function in (math.comb, math.perm, math.factorial)},
    "isclose": is_close,
    "isfinite": _of_its_kind(math.isfinite),
    "isinf": _of_its_kind(math.isinf),
    "isnan": _of_its_kind(math.isnan),
}


def numpy_name(name: str) -> str:
    return f"arc{name[1:]}" if name[0] == "a" else name


# On an array of objects, NumPy's own code looks for a method with the name of its function.
for _name in (*SMOOTH, "log2", "log10", "sqrt", "cbrt"):
    setattr(Checked, numpy_name(_name), FUNCTIONS[_name])
