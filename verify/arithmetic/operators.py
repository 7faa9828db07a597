"""What a claim's operators and a few of its attributes really do, while a case is judged."""

import operator
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from verify.arithmetic.arrays import UFUNCS, natively, part
from verify.arithmetic.libraries import Crossing
from verify.arithmetic.numbers import OPERATIONS, SCALARS, number
from verify.arithmetic.swapping import is_followed
from verify.base.reaching import package_of
from verify.base.work import charges_itself, spend

NAMES = (*OPERATIONS, "matmul")  # as the module ``operator`` has them
UFUNC_NAMES = {
    "add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide", "floordiv": "floor_divide",
    "mod": "remainder", "pow": "power",
}  # fmt: skip
OF_SCALARS = {  # NumPy's single numbers have these attributes, and Python's do not.
    "all", "any", "astype", "clip", "copy", "dtype", "flatten", "item", "max", "mean", "min", "ndim", "ravel",
    "reshape", "round", "shape", "size", "squeeze", "sum", "T", "tolist", "real", "imag",
}  # fmt: skip
ARRAY_LIKE = (np.ndarray, list, tuple, range, *SCALARS)


def _operator(name: str) -> Callable[[Any, Any], Any]:
    plain = getattr(operator, name)
    on_scalars = OPERATIONS.get(name, plain)
    on_arrays = UFUNCS[UFUNC_NAMES[name]] if name in UFUNC_NAMES else _matmul

    @charges_itself
    def operate(a: Any, b: Any) -> Any:
        if isinstance(a, SCALARS) and isinstance(b, SCALARS):
            return plain(a, b) if type(a) is type(b) is np.bool_ and name != "truediv" else on_scalars(a, b)
        if np.ndarray in (type(a), type(b)) and isinstance(a, ARRAY_LIKE) and isinstance(b, ARRAY_LIKE):
            return on_arrays(a, b)
        if foreign := _library_of(a) or _library_of(b):
            return Crossing(plain, f"arithmetic on {foreign}")(a, b)
        return plain(number(a), number(b))

    return operate


def _matmul(a: Any, b: Any) -> Any:
    spend(np.size(a) * np.size(b) / max(1, len(b)))
    return natively(np.matmul, "the operator @ (from numpy)")(a, b)


def _library_of(x: Any) -> str | None:
    """What the object is, if it is a library's own kind of number or matrix."""
    kind = type(x)
    package = package_of(kind.__module__)
    is_plain = package == "verify" or (package in sys.stdlib_module_names and package != "decimal")
    if is_plain or kind is np.ndarray or isinstance(x, np.generic) or is_followed(kind, kind.__module__):
        return None
    return f"{package}'s {kind.__name__}"


add, sub, mul, truediv, floordiv, mod, pow, matmul = map(_operator, NAMES)


def in_place(name: str, a: Any, b: Any) -> Any:
    """The new value of a, after a statement such as ``a += b``."""
    if not isinstance(a, (np.ndarray, *SCALARS)) and hasattr(a, f"__i{name}__") and not _library_of(a):
        return getattr(operator, f"i{name}")(a, b)
    result = globals()[name](a, b)
    if isinstance(a, np.ndarray) and (a.dtype == object or np.asarray(result).dtype.kind in "bi"):
        a[...] = result
        return a
    return result


def invert(x: Any) -> Any:
    """Comparing checked numbers gives Python's bool, which ``~`` does not negate as it does NumPy's."""
    return not x if type(x) is bool else ~x


def attribute(x: Any, name: str) -> Any:
    if name in ("real", "imag") and isinstance(x, np.ndarray) and x.dtype == object:
        return part(x, name)
    return getattr(np.asarray(x) if isinstance(x, SCALARS) and not hasattr(x, name) else x, name)
