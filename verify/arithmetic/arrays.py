"""NumPy on checked numbers. An array of objects stands for one of floats.

An array of whole numbers stays one, so that it can index, unless a result would wrap around.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from verify.arithmetic import functions, numbers
from verify.arithmetic.complexes import Complex
from verify.arithmetic.judgement import current
from verify.arithmetic.libraries import Crossing
from verify.arithmetic.numbers import Exact, beyond, number, real
from verify.base.numbers import Array, Operand
from verify.base.work import spend

GROWING = {  # These are given Python's whole numbers, since 64 bits may not hold their results.
    "sum", "prod", "cumsum", "cumprod", "nansum", "dot", "inner", "vdot", "outer", "kron", "einsum", "matmul",
    "tensordot", "convolve", "correlate", "trace", "matrix_power", "multi_dot", "polyval", "cross", "reduce",
    "accumulate",
}  # fmt: skip
DIVIDING = {"mean", "average", "var", "std", "median", "quantile", "percentile", "trapezoid", "gradient"}

_numbers, _reals = np.frompyfunc(number, 1, 1), np.frompyfunc(real, 1, 1)


def lift(x: Any) -> Any:
    """A number or an array, with each float in it made a checked number. Anything else stays as it is."""
    if isinstance(x, np.ndarray):
        return checked_array(x) if x.dtype.kind in "fO" else x
    return number(x)


def checked_array(values: Any) -> Array:
    """A new array of objects. Whole numbers stay whole."""
    return _mapped(_numbers, values)


def real_array(values: Any) -> Array:
    """The same, with whole numbers as fractions."""
    return _mapped(_reals, values)


def _mapped(convert: np.ufunc, values: Any) -> Array:
    objects = np.array(values, dtype=object)
    spend(objects.size / 2)
    return convert(objects, out=objects)


def _is_whole(x: Any) -> bool:
    return np.asarray(x).dtype.kind in "biu" or (np.ndim(x) == 0 and isinstance(x, int))


def _narrowed(result: Any) -> Any:
    """Back in 64 bits, if it is an array of whole numbers that fit."""
    is_objects = isinstance(result, np.ndarray) and result.dtype == object
    fits = is_objects and all(isinstance(x, int) and abs(x) < 2**63 for x in result.flat)
    return result.astype(np.int64) if fits else result


def elementwise(function: Callable[..., Any], ufunc: np.ufunc) -> Callable[..., Any]:
    """The checked form of a ufunc. As NumPy does, it gives an infinity or a NaN where Python would raise."""

    def on_entries(*args: Any) -> Any:
        if any(isinstance(x, Complex) for x in args):
            return ufunc(*args, dtype=object)
        try:
            return function(*map(number, args))
        except (ValueError, ZeroDivisionError):
            return beyond(ufunc, *(0 if number(x) == 0 else number(x) for x in args))

    whole_form = np.frompyfunc(on_entries, ufunc.nin, 1)
    real_form = np.frompyfunc(lambda *args: real(on_entries(*args)), ufunc.nin, 1)
    takes_bools = f"{'?' * ufunc.nin}->?" in ufunc.types

    def checked(*args: Any, dtype: Any = None, **named: Any) -> Any:
        given = [np.asarray(x) for x in args[: ufunc.nin]]
        if takes_bools and dtype is None and all(x.dtype == bool for x in given):
            return ufunc(*args, **named)
        spend(5 + 4 * np.broadcast(*given).size)
        is_whole = all(map(_is_whole, args[: ufunc.nin])) and not _is_float_type(dtype)
        form = whole_form if is_whole else real_form
        result = form(*(x.astype(object) for x in given), *args[ufunc.nin :], **named, casting="unsafe")
        return _narrowed(result) if is_whole and "out" not in named else result

    return checked


def _extreme(pick: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, y: math.nan if x != x or y != y else pick(x, y)


def _rounding(to_whole: Callable[..., int]) -> Callable[..., Any]:
    return lambda x: x if type(x) is float else Exact(to_whole(x))


def _test(name: str) -> Callable[..., Any]:
    on_entries = np.frompyfunc(functions.FUNCTIONS[name], 1, 1)
    return lambda x: np.asarray(on_entries(np.asarray(x, dtype=object)), dtype=bool)[()]


_SCALAR_FORMS: dict[str, Callable[..., Any]] = {
    **{
        functions.numpy_name(name): functions.FUNCTIONS[name]
        for name in (*functions.SMOOTH, "log2", "log10", "exp2", "sqrt", "cbrt", "hypot", "atan2", "fabs")
        if hasattr(np, functions.numpy_name(name))
    },
    "add": numbers.add,
    "subtract": numbers.subtract,
    "multiply": numbers.multiply,
    "divide": numbers.divide,
    "floor_divide": numbers.floor_divide,
    "remainder": numbers.remainder,
    "power": numbers.power,
    "float_power": functions.real_power,
    "square": lambda x: numbers.multiply(x, x),
    "reciprocal": lambda x: numbers.divide(1, x),
    "logaddexp": functions.log_add_exp,
    "copysign": functions.FUNCTIONS["copysign"],
    "sign": lambda x: x if x != x else (x > 0) - (x < 0),
    "maximum": _extreme(max),
    "minimum": _extreme(min),
    "floor": _rounding(math.floor),
    "ceil": _rounding(math.ceil),
    "trunc": _rounding(math.trunc),
    "rint": _rounding(round),
}
UFUNCS = {name: elementwise(function, getattr(np, name)) for name, function in _SCALAR_FORMS.items()}


def natively(function: Callable[..., Any], name: str) -> Callable[..., Any]:
    """Most of NumPy works on objects as it stands. If a function needs floats after all, it is trusted."""
    kind = getattr(function, "__name__", "")
    is_computed = isinstance(getattr(function, "__self__", function), np.ufunc) or hasattr(np.linalg, kind)

    def call(*args: Any, **named: Any) -> Any:
        judgement, wants_floats = current(), any(map(_is_float_type, [*args, *named.values()]))
        conversions = judgement.conversions
        given = [_prepared(x, kind, is_first=i == 0) for i, x in enumerate(args)]
        try:
            result = function(*given, **{key: _prepared(x, "", is_first=False) for key, x in named.items()})
        except (TypeError, AttributeError, ValueError):
            return Crossing(function, name)(*args, **named)
        spend(
            5 + sum(x.size * 2 for x in (*given, result) if isinstance(x, np.ndarray) and x.dtype == object)
        )
        if judgement.conversions != conversions or _has_rounded_floats(result, is_computed):
            return Crossing(function, name)(*args, **named)
        if wants_floats and isinstance(result, np.ndarray | int):
            return real_array(result)[()] if np.ndim(result) == 0 else real_array(result)
        if kind in GROWING and all(_is_whole(x) for x in args if isinstance(x, np.ndarray | list)):
            return _narrowed(result)
        return _without_floats(result)

    return call


def _is_float_type(x: Any) -> bool:
    if isinstance(x, np.dtype):
        return x.kind == "f"
    return (
        x in ("float", "float64")
        if isinstance(x, str)
        else isinstance(x, type) and issubclass(x, float | np.floating)
    )


def _prepared(x: Any, kind: str, is_first: bool) -> Any:
    """An array of objects is passed as it is, since it may be written to or viewed."""
    if _is_float_type(x):
        return object
    is_data = isinstance(x, np.ndarray | list) or (is_first and isinstance(x, tuple | range))
    if is_data and kind in DIVIDING:
        return real_array(x)
    if is_data and kind in GROWING and kind != "multi_dot" and np.asarray(x).dtype.kind in "iu":
        return np.asarray(x).astype(object)
    return _without_floats(x)


def _without_floats(x: Any) -> Any:
    if type(x) in (list, tuple):
        return type(x)(map(_without_floats, x))
    if isinstance(x, np.ndarray):
        return checked_array(x) if x.dtype.kind == "f" else x
    return number(x) if isinstance(x, float | np.floating | Fraction) else x


def _has_rounded_floats(x: Any, is_computed: bool) -> bool:
    """Small whole numbers, such as ``zeros`` and ``eye`` give, are exact unless they were computed."""
    if isinstance(x, list | tuple):
        return any(_has_rounded_floats(part, is_computed) for part in x)
    if not isinstance(x, np.ndarray | np.inexact | float | complex) or np.asarray(x).dtype.kind not in "fc":
        return False
    finite = np.asarray(x)[np.isfinite(x)]
    return finite.dtype.kind == "c" or bool(((finite % 1 != 0) | (abs(finite) > 1e9) | is_computed).any())


def _arange(*args: Any, dtype: Any = None, **named: Any) -> Array:
    if all(isinstance(number(x), int) for x in (*args, *named.values())):
        return natively(np.arange, "np.arange")(*args, dtype=dtype, **named)
    given = (
        dict(
            zip(
                ("start", "stop", "step") if len(args) > 1 or "stop" in named else ("stop",),
                args,
                strict=False,
            )
        )
        | named
    )
    start, stop, step = (
        real(given.get(key, usual)) for key, usual in (("start", 0), ("stop", 0), ("step", 1))
    )
    points = _steps(start, step, max(0, math.ceil((stop - start) / step)))
    return points if dtype is None or _is_float_type(dtype) else points.astype(dtype)


def _linspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True, dtype: Any = None) -> Array:
    step = numbers.divide(numbers.subtract(stop, start), max(1, num - endpoint))
    points = _steps(real(start), step, num)
    return points if dtype is None or _is_float_type(dtype) else (points // 1).astype(dtype)


def _steps(start: Operand, step: Operand, count: int) -> Array:
    spend(4 * count)
    return np.array([start + i * step for i in range(count)], dtype=object)


def _geomspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True) -> Array:
    return real(start) * UFUNCS["power"](numbers.divide(stop, start), _linspace(0, 1, num, endpoint))


def _isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8) -> Any:
    a, b = checked_array(a), checked_array(b)
    return (a == b) | (abs(a - b) <= number(atol) + number(rtol) * abs(b)) & _test("isfinite")(b)


def _round(values: Any, decimals: int = 0) -> Any:
    if _is_whole(values):
        return np.round(values, decimals)
    return np.frompyfunc(lambda x: x if type(x) is float else real(round(x, decimals)), 1, 1)(
        real_array(values)
    )


def part(values: Any, name: str) -> Any:
    """The real or the imaginary part. For an array of objects NumPy would give the array itself, or 0."""
    return np.frompyfunc(lambda x: real(getattr(x, name)), 1, 1)(np.asarray(values, dtype=object))


def _cov(m: Any, y: Any = None, rowvar: bool = True, bias: bool = False, ddof: int | None = None) -> Any:
    parts = [real_array(x) for x in (m, y) if x is not None]
    rows = np.vstack([x if rowvar or x.ndim == 1 else x.T for x in parts])
    centred = rows - rows.mean(axis=1, keepdims=True)
    return (centred @ centred.T / (rows.shape[1] - (1 - bias if ddof is None else ddof))).squeeze()[()]


OTHERS: dict[str, Callable[..., Any]] = {
    "arange": _arange,
    "linspace": _linspace,
    "logspace": lambda start, stop, num=50, endpoint=True, base=10: UFUNCS["float_power"](
        base, _linspace(start, stop, num, endpoint)
    ),
    "geomspace": _geomspace,
    "empty": natively(np.zeros, "np.empty"),
    "empty_like": natively(np.zeros_like, "np.empty_like"),
    "isfinite": _test("isfinite"),
    "isinf": _test("isinf"),
    "isnan": _test("isnan"),
    "isclose": _isclose,
    "allclose": lambda *args, **named: bool(np.all(_isclose(*args, **named))),
    "round": _round,
    "around": _round,
    "real": lambda values: part(values, "real"),
    "imag": lambda values: part(values, "imag"),
    "cov": _cov,
    "nan_to_num": lambda x, nan=0, posinf=1.7976931348623157e308, neginf=-1.7976931348623157e308: (
        np.frompyfunc(
            lambda x: real(nan if x != x else posinf if x == math.inf else neginf if x == -math.inf else x),
            1,
            1,
        )(np.asarray(x, dtype=object))
    ),
}
