"""Copy the code of a class for Numba, with all that it reads, and take a digest of that very copy.

Numba builds the values of globals, closures and defaults into machine code. They are copied too, so no later
change, to a file or in memory, can come between the digest and what is compiled.
"""

import builtins
import dis
import hashlib
import pickle
import sys
from collections import ChainMap
from functools import lru_cache
from types import CellType, CodeType, EllipsisType, FunctionType, ModuleType, NoneType
from typing import Any

import numpy as np
from numba import njit
from numba.core.dispatcher import Dispatcher

from verify.agents.attributes import class_members
from verify.base.reaching import Reach, names_in, package_of
from verify.base.recompiling import nested
from verify.base.user_code import is_harness_file
from verify.parallel.fingerprint import Fingerprints
from verify.runs.stepwise.functions import OURS
from verify.runs.stepwise.guards import GUARDS, guarded

NOT_COMPILED = ("start",)
BY_NAME = ("builtins", "cmath", "math", "numpy", "operator", "_operator", "verify")  # A version fixes these.
NUMBAS = ("numba", "numpy")  # Numba has its own form of their functions, or none.
PLAIN = (NoneType, EllipsisType, bool, int, float, complex, str, bytes, slice)
KNOWN = {id(x): x.__name__ for x in OURS} | {id(x): name for name, x in GUARDS.items()}  # to Numba already
OF_CODE = (
    *("co_code", "co_consts", "co_exceptiontable", "co_flags", "co_argcount", "co_kwonlyargcount"),
    *("co_names", "co_varnames", "co_freevars", "co_cellvars"),
    *("co_qualname", "co_filename", "co_firstlineno", "co_linetable"),  # An error names these.
)


class Frozen:
    """The methods of an object's class, and the plain functions that they call. Nothing is compiled yet.

    The digest does not cover the functions in ``unsure``, which read something that it cannot describe.
    ``key`` tells classes apart within one process, even then. ``stored`` names the attributes that it assigns
    to, on any object.
    """

    def __init__(self, owner: Any) -> None:
        self.name, self._reach = type(owner).__name__, Reach(type(owner))
        self.functions: list[FunctionType] = []
        self.helpers: dict[FunctionType, Any] = {}  # Numba's dispatcher for each that is not a method
        self.methods: dict[str, Any] = {
            name: staticmethod(self._function(x.__func__))
            if isinstance(x, staticmethod)
            else self._function(x)
            for name, x in class_members(owner).items()
            if isinstance(x, FunctionType | staticmethod) and name[:2] != "__" and name not in NOT_COMPILED
        }
        self.unsure: set[FunctionType] = set()
        parts = [[self._describe(x, each) for x in _parts(each)] for each in self.functions]
        methods = [(name, type(x).__name__) for name, x in self.methods.items()]
        self.digest = digest([self.name, methods, parts])
        self.key = self.digest, bool(self.unsure) and (Fingerprints().of(type(owner)) or type(owner))
        self.stored = {name for each in self.functions for name in _names(each.__code__, "STORE_ATTR")}

    def _function(self, function: Any, is_helper: bool = False) -> FunctionType:
        code = function.__code__
        code = code if is_harness_file(code.co_filename) else guarded(code)
        cells = tuple(CellType() for _ in code.co_freevars)
        self.functions.append(copy := FunctionType(code, {"__name__": __name__}, None, None, cells))
        copy.__defaults__ = self._copy(function.__defaults__, code)
        if is_helper:  # This comes before its globals, in case it calls itself.
            self.helpers[function] = njit(boundscheck=True)(copy)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            cell.cell_contents = self._copy(original.cell_contents, code)
        known = ChainMap(GUARDS, function.__globals__, vars(builtins))
        for name in filter(known.__contains__, _names(code, "LOAD_GLOBAL")):
            copy.__globals__[name] = self._copy(known[name], code)
        return copy

    def _copy(self, x: Any, reader: CodeType, within: tuple[ModuleType, ...] = ()) -> Any:
        x = x.py_func if isinstance(x, Dispatcher) else x  # The user's own is compiled again, with checks.
        if isinstance(x, FunctionType) and id(x) not in KNOWN and package_of(x.__module__) not in NUMBAS:
            if x not in self.helpers:
                self._function(x, is_helper=True)
            return self.helpers[x]
        if type(x) is np.ndarray:
            return x.copy("K")
        if type(x) is tuple or _is_named_tuple(x):
            return tuple.__new__(type(x), (self._copy(item, reader, within) for item in x))
        if isinstance(x, ModuleType) and x not in within and self._reach.is_theirs(x.__name__):
            copy = _Module(x.__name__)
            for name in names_in(reader):
                if hasattr(x, name):
                    setattr(copy, name, self._copy(getattr(x, name), reader, (*within, x)))
            return copy
        return x

    def _describe(self, x: Any, reader: FunctionType) -> Any:
        if type(x) in PLAIN or isinstance(x, np.dtype):
            return pickle.dumps(x)
        if (type(x) is np.ndarray or isinstance(x, np.generic)) and not x.dtype.hasobject:
            return [type(x).__name__, repr(x.dtype), x.shape, x.strides, hashlib.sha256(x.tobytes()).digest()]
        if type(x) is tuple or _is_named_tuple(x):
            return [getattr(x, "_fields", None), *(self._describe(item, reader) for item in x)]
        if type(x) is frozenset:
            return ["set", *sorted(repr(self._describe(item, reader)) for item in x)]
        if isinstance(x, CodeType):
            return ["code", *(self._describe(getattr(x, name), reader) for name in OF_CODE)]
        if isinstance(x, Dispatcher):
            return self.functions.index(x.py_func)
        if isinstance(x, _Module):
            return {name: self._describe(member, reader) for name, member in vars(x).items()}
        if not (name := KNOWN.get(id(x)) or _name_in_a_library(x)):
            self.unsure.add(reader)
        return name


class _Module(ModuleType):
    """What one function reads of a user's module."""


def digest(description: Any) -> str:
    return hashlib.sha256(repr(description).encode(errors="backslashreplace")).hexdigest()[:32]


def _parts(function: FunctionType) -> list[Any]:
    cells = tuple(cell.cell_contents for cell in function.__closure__ or ())
    return [function.__code__, function.__defaults__, cells, *function.__globals__.items()]


def _name_in_a_library(x: Any) -> str | None:
    if isinstance(x, ModuleType):
        return x.__name__ if package_of(x.__name__) in BY_NAME else None
    if not callable(x):
        return None
    home, name = (
        "numpy" if isinstance(x, np.ufunc) else getattr(x, "__module__", ""),
        getattr(x, "__name__", ""),
    )
    is_there = package_of(home) in BY_NAME and getattr(sys.modules.get(home), str(name), None) is x
    return f"{home}:{name}" if is_there else None


def _is_named_tuple(x: Any) -> bool:
    return isinstance(x, tuple) and hasattr(x, "_fields")


@lru_cache(maxsize=4096)
def _names(code: CodeType, operation: str) -> tuple[str, ...]:
    steps = (step for inner in nested(code) for step in dis.get_instructions(inner))
    return tuple(dict.fromkeys(step.argval for step in steps if step.opname == operation))
