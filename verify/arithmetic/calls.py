"""What a claim's call really calls, while a case is judged."""

import builtins
import functools
import inspect
import itertools
import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from verify.arithmetic import functions, operators
from verify.arithmetic.arrays import OTHERS, UFUNCS, lift, natively
from verify.arithmetic.libraries import Crossing
from verify.arithmetic.linalg import LINALG
from verify.arithmetic.numbers import SCALARS, Ball, Checked, number, real
from verify.arithmetic.swapping import is_followed
from verify.base.kernel import Kernel
from verify.base.reaching import package_of

ROUNDING = ("math", "cmath", "statistics", "random", "_random", "decimal", "_decimal")  # of Python's own
TAKING_FUNCTIONS = (map, filter, sorted, min, max, functools.reduce, itertools.accumulate, itertools.starmap)


def callee(function: Any, text: str = "") -> Any:
    """Its checked form. ``text`` says how the claim spells it and where, in case it must be trusted."""
    if (form := _TABLE.get(id(function))) is not None:
        return partial(_or_numpy, form, function, text) if id(function) in _OF_NUMPY else form
    if isinstance(function, partial):
        return partial(callee(function.func, text), *function.args, **function.keywords)
    if isinstance(function, np.vectorize):
        return lambda *args: np.vectorize(callee(function.pyfunc, text), otypes=[object])(*args)
    owner = getattr(function, "__self__", None)
    if isinstance(owner, np.ndarray | np.generic):
        return partial(_method_of_arrays(function.__name__, text), np.asarray(owner))
    if isinstance(owner, np.ufunc) and owner.__name__ in ("logaddexp", "hypot", "divide", "power"):
        of_entries = np.frompyfunc(UFUNCS[owner.__name__], 2, 1)  # for its ``reduce``, ``outer`` and so on
        return getattr(of_entries, function.__name__)
    if isinstance(owner, str) and function.__name__ == "format":
        return lambda *args, **named: function(*map(number, args), **named)
    if owner is Kernel and function.__name__ == "from_rows":  # It would otherwise make floats.
        return lambda K, rows, dtype=None: function(K, rows, object)
    module = _module_of(function)
    package = package_of(module)
    if package == "numba":
        return callee(getattr(function, "__wrapped__", None) or Crossing(function, text), text)
    if package == "verify":  # The readers of MDPs work in floats.
        is_reader = module.startswith("verify.mdp") and inspect.isfunction(function)
        return Crossing(function, _named(function, module, text)) if is_reader else function
    if package in sys.stdlib_module_names and module in sys.modules and package not in ROUNDING:
        return function
    if is_followed(function, module):
        return function
    is_native = package == "numpy" and not module.startswith("numpy.random")
    return (natively if is_native else Crossing)(function, _named(function, module, text))


def _module_of(function: Any) -> str:
    """Where its code is. A decorator of the user's function does not count, unless it compiles that."""
    if isinstance(function, np.ufunc) and getattr(np, function.__name__, None) is not function:
        return "scipy.special" if hasattr(sys.modules.get("scipy.special"), function.__name__) else "numpy"
    if package_of(type(function).__module__) == "numba":
        return "numba"
    owner = getattr(function, "__self__", function)
    return str(getattr(function, "__module__", None) or type(owner).__module__)


def _named(function: Any, module: str, text: str) -> str:
    name = text or getattr(function, "__name__", type(function).__name__)
    return f"{name} (from {package_of(module).lstrip('_')})"


def _or_numpy(form: Any, function: Any, text: str, /, *args: Any, **named: Any) -> Any:
    """A checked form takes the usual arguments. With any others, NumPy's own function is tried."""
    try:
        return form(*args, **named)
    except (NotImplementedError, TypeError):
        return natively(function, _named(function, "numpy", text))(*args, **named)


def _method_of_arrays(name: str, text: str) -> Callable[..., Any]:
    return OTHERS["round"] if name == "round" else natively(getattr(np.ndarray, name), f"{text} (from numpy)")


def to_real(x: Any = 0) -> Any:
    """What ``float`` becomes."""
    x = x.item() if isinstance(x, np.ndarray) else x
    if isinstance(x, str):
        return number(float(x))
    return real(x) if isinstance(x, SCALARS) else Crossing(float, f"float of a {type(x).__name__}")(x)


def _to_fraction(*args: Any) -> Any:
    if any(isinstance(x, float | Ball) for x in args):
        return functools.reduce(operators.truediv, map(real, args))
    return Fraction(*args)


def _is_instance(x: Any, kinds: Any) -> bool:
    return isinstance(x, kinds) or (isinstance(x, Checked | Fraction) and issubclass(float, kinds))


def _taking_functions(function: Any) -> Callable[..., Any]:
    def checked(x: Any) -> Any:
        return callee(x) if callable(x) else x

    return lambda *args, **named: function(*map(checked, args), **{k: checked(x) for k, x in named.items()})


_NUMPYS = {
    **{getattr(np, name): form for name, form in (UFUNCS | OTHERS).items()},
    **{getattr(np.linalg, name): form for name, form in LINALG.items()},
}
_PYTHONS: dict[Any, Any] = {
    **{getattr(math, name): form for name, form in functions.FUNCTIONS.items()},
    **{getattr(operator, name): getattr(operators, name) for name in operators.NAMES},
    **{function: _taking_functions(function) for function in TAKING_FUNCTIONS},
    **dict.fromkeys([float, np.float64, np.float32, np.longdouble], to_real),
    np.int64: int,
    Fraction: _to_fraction,
    builtins.pow: lambda x, y, mod=None: operators.pow(x, y) if mod is None else pow(x, y, mod),
    builtins.divmod: lambda x, y: (operators.floordiv(x, y), operators.mod(x, y)),
    builtins.sum: lambda terms, /, start=0: functions.total(terms, start, operators.add),
    builtins.round: lambda x, ndigits=None: round(lift(x), ndigits),
    builtins.isinstance: _is_instance,
}
_TABLE = {id(function): form for function, form in (_NUMPYS | _PYTHONS).items()}
_OF_NUMPY = set(map(id, _NUMPYS))
