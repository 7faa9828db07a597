"""Find the functions of a user's, or of a paper's, that some objects can lead to."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cached_property, lru_cache, partial
from itertools import islice
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from verify.base.recompiling import nested
from verify.base.user_code import is_users

MOST_ITEMS = 200  # of a list or a dict that are looked at, since a longer one holds data
DATA = (int, float, str, bytes, np.ndarray, np.generic, type(None))


class Reach:
    """It remembers what it has met, so that each object is given once."""

    def __init__(self, home: Any = None) -> None:
        """The package of the function or class ``home`` counts as the user's, even if it is installed."""
        self._home = package_of(getattr(home, "__module__", None))
        self._met: dict[int, Any] = {}

    def is_theirs(self, module: str | None) -> bool:
        """Whether this module is a user's or a paper's. A worker has copies of its code, and no module."""
        package, loaded = package_of(module), sys.modules.get(str(module))
        if package == "verify":
            return False
        return package in ("lemmas", "__main__", self._home) or loaded is None or is_users(loaded)

    def owns(self, x: Any) -> bool:
        """Whether it is a plain function of theirs."""
        return type(x) is FunctionType and self.is_theirs(x.__globals__.get("__name__"))

    def objects(self, roots: Iterable[Any]) -> Iterator[Any]:
        waiting = list(roots)
        while waiting:
            if not isinstance(x := waiting.pop(), DATA) and id(x) not in self._met:
                self._met[id(x)] = x
                waiting += self._parts(x)
                yield x

    def _parts(self, x: Any) -> Iterable[Any]:
        if isinstance(x, FunctionType):
            return self._used_by(x) if self.owns(x) else _wrapped(x)
        if isinstance(x, list | tuple | set | frozenset | dict):
            return islice(x.values() if isinstance(x, dict) else x, MOST_ITEMS)
        if isinstance(x, ModuleType):
            return vars(x).values() if self.is_theirs(x.__name__) else ()
        if isinstance(x, type):
            return [*vars(x).values(), *x.__bases__] if self.is_theirs(x.__module__) else ()
        if self.is_theirs(type(x).__module__) or is_dataclass(x):
            return [type(x), *getattr(x, "__dict__", {}).values()]
        return _wrapped(x)

    def _used_by(self, function: FunctionType) -> Iterator[Any]:
        yield from map(function.__globals__.get, names_in(function.__code__))
        yield from (function.__defaults__, function.__kwdefaults__)
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # The cell is still empty.
                yield cell.cell_contents


def package_of(module: str | None) -> str:
    return str(module).partition(".")[0]


@lru_cache(maxsize=4096)
def names_in(code: CodeType) -> tuple[str, ...]:
    """The globals and attributes that it mentions."""
    return tuple(dict.fromkeys(name for inner in nested(code) for name in inner.co_names))


def _wrapped(x: Any) -> list[Any]:
    """The functions within a method, a property or what a library's decorator has made."""
    if isinstance(x, MethodType):
        return [x.__func__, x.__self__]
    if isinstance(x, partial):
        return [x.func, x.args, x.keywords]
    if isinstance(x, property | cached_property):
        return [x.fget, x.fset] if isinstance(x, property) else [x.func]
    return [getattr(x, "__wrapped__", None)]
