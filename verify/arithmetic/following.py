"""Have a user's function compute in checked numbers, until that is undone."""

import dis
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from verify.arithmetic.calls import callee
from verify.arithmetic.constants import checked_constant
from verify.arithmetic.judgement import current
from verify.arithmetic.rewriting import Hooks, in_checked_numbers
from verify.arithmetic.swapping import Swapping
from verify.base.reaching import names_in, package_of
from verify.base.recompiling import nested, recompiled
from verify.base.work import free_of_charge

NUMERICAL = ("math", "numpy", "scipy")


def follow(function: FunctionType, swapping: Swapping) -> None:
    """Its code is rewritten. Code with no source, such as what is piped to Python, is followed in part."""
    code, names, judgement = function.__code__, function.__globals__, current()
    if _is_rewritten(code):
        return
    if rewritten := recompiled(code, in_checked_numbers):
        swapping.set_code(function, rewritten)
    elif _may_round(code):
        judgement.trusted[f"the floats made by {code.co_qualname}, whose source is not available"] = None
        judgement.unwatched = True
    for name in filter(names.__contains__, names_in(code)):
        if not rewritten and _is_numerical(names[name]):
            other = _Library(names[name], name)
        else:
            other = free_of_charge(checked_constant, code.co_filename, name, names[name], judgement.bits)
        if other is not None:
            swapping.set_global(function, name, other)


@lru_cache(maxsize=4096)
def _is_rewritten(code: CodeType) -> bool:
    return any(x is Hooks for inner in nested(code) for x in inner.co_consts)


@lru_cache(maxsize=1024)
def _may_round(code: CodeType) -> bool:
    """Whether it has an operator or a float. Of a dataclass's methods only one does, and it joins text."""
    steps = (
        step for inner in nested(code) if inner.co_name != "__repr__" for step in dis.get_instructions(inner)
    )
    return any(step.opname == "BINARY_OP" or isinstance(step.argval, float) for step in steps)


def _is_numerical(x: Any) -> bool:
    """Whether it is a module or a function of a numerical library."""
    module = x.__name__ if isinstance(x, ModuleType) else getattr(x, "__module__", type(x).__module__)
    return (
        package_of(module) in NUMERICAL and (isinstance(x, ModuleType) or callable(x)) and type(x) is not type
    )


class _Library:
    """It stands for such a module or function, and makes the checked form of each call."""

    def __init__(self, x: Any, text: str) -> None:
        self._x, self._text = x, text

    def __call__(self, *args: Any, **named: Any) -> Any:
        return callee(self._x, self._text)(*args, **named)

    def __getattr__(self, name: str) -> Any:
        x = getattr(self._x, name)
        return _Library(x, f"{self._text}.{name}") if _is_numerical(x) else x
