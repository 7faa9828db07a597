"""Digests of all that a task's result depends on.

A user's code is read as it stands in memory, with each global and closure that it uses. So a table read from
a file on import counts, as does a notebook's cell, and an edit made while an audit runs does not.
"""

import dataclasses
import dis
import hashlib
import json
import platform
import sys
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from verify.base.user_code import is_users

LIBRARIES = ("numba", "numpy", "python-flint", "scipy")


@cache
def installation() -> dict[str, str]:
    """What two processes must share to give the same results."""
    root = Path(__file__).parents[2]
    ours = _files([*root.glob("verify/**/*.py"), *root.glob("lemmas/**/*.py")])
    return {
        "Python": ".".join(platform.python_version_tuple()[:2]),
        "mormax-verify": f"{version('mormax-verify')} (code {ours[:12]})",
    } | {name: version(name) for name in LIBRARIES}


class Fingerprints:
    """Each object is described once, when it is first met, and so before any task has filled its caches."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Any, str]] = {}
        self.has_met_users_code = False

    def of(self, task: Any) -> str | None:
        """None if the task holds something that cannot be described, such as a lock."""
        try:
            return _digest([installation(), self._describe(task)])
        except Exception:  # from a user's object, or from pickle
            return None

    def _describe(self, x: Any, met: dict[int, tuple[Any, int]] | None = None) -> Any:
        """``met`` numbers the objects that one function or class has led to, which may lead back to it."""
        if x is None or type(x) in (bool, int, float, str):
            return x
        if type(x) in (list, tuple, dict):
            items = x.items() if type(x) is dict else x
            return [type(x).__name__, *(self._describe(item, met) for item in items)]
        if type(x) in (set, frozenset):
            return ["set", *sorted(_digest(self._describe(item, met and dict(met))) for item in x)]
        if isinstance(x, FunctionType) and not _is_library(x.__globals__.get("__name__")):
            self.has_met_users_code = True
        if met is None:
            if id(x) not in self._known:
                inside = None if _is_record(x) else {id(x): (x, 0)}
                self._known[id(x)] = x, _digest(self._describe(_parts(x), inside))
            return {"digest": self._known[id(x)][1]}
        if id(x) in met:
            return {"again": met[id(x)][1]}
        met[id(x)] = x, len(met)
        return {"object": self._describe(_parts(x), met)}


def _parts(x: Any) -> Any:
    if type(x) is np.ndarray:
        return [str(x.dtype), x.shape, x.tolist() if x.dtype.hasobject else _hash(x.tobytes())]
    if isinstance(x, bytes):
        return _hash(x)
    if isinstance(x, ModuleType):
        folder = hasattr(x, "__path__") and not getattr(x, "__file__", None)  # one with no __init__.py
        return _members(x) if is_users(x) or folder else [x.__name__, _package(x.__name__)]
    if isinstance(x, CodeType):
        return [x.co_qualname, x.co_code, x.co_exceptiontable, x.co_consts, x.co_names, x.co_varnames]
    if isinstance(x, FunctionType):
        return _function(x)
    if isinstance(x, type):
        if _is_library(x.__module__):
            return [x.__module__, x.__qualname__, _package(x.__module__)]
        return [x.__qualname__, x.__bases__, _members(x)]
    if _is_record(x):
        return [type(x), *(getattr(x, field.name) for field in dataclasses.fields(x))]
    if isinstance(x, property | cached_property):
        return [x.fget, x.fset] if isinstance(x, property) else [x.func]
    if _is_library(type(x).__module__) and hasattr(x, "__wrapped__"):  # staticmethod, cache, njit
        return [type(x), x.__wrapped__, getattr(x, "targetoptions", None)]
    try:
        parts = x.__reduce_ex__(4)
    except TypeError:
        parts = ""
    if isinstance(parts, str):
        return cloudpickle.dumps(x)
    return [list(part) if isinstance(part, Iterator) else part for part in parts]


def _function(x: FunctionType) -> list[Any]:
    own = [x.__defaults__, x.__kwdefaults__, [cell.cell_contents for cell in x.__closure__ or ()]]
    if _is_library(home := x.__globals__.get("__name__")):
        return [home, x.__code__, _package(home), x.__closure__ and own]
    steps = list(_instructions(x.__code__))
    names = [step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")]
    used = {name: x.__globals__[name] for name in names if name in x.__globals__}
    imports = [step.argval for step in steps if step.opname == "IMPORT_NAME"]
    return [x.__code__, own, vars(x), used, [_imported(name, x.__code__) for name in imports]]


def _is_record(x: Any) -> bool:
    """One of our dataclasses, whose fields say all there is to say."""
    return dataclasses.is_dataclass(type(x)) and type(x).__module__.partition(".")[0] == "verify"


def _is_library(module: str | None) -> bool:
    """Whether a module's code is found by its name: it is ours, installed or built in."""
    return module in sys.modules and module != "__main__" and not is_users(sys.modules[str(module)])


def _members(owner: type | ModuleType) -> dict[str, Any]:
    """Less what Python keeps there for itself."""
    return {
        name: value
        for name, value in vars(owner).items()
        if isinstance(value, FunctionType | staticmethod | classmethod)
        or not name.startswith(("__", "_abc_"))
    }


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _instructions(inner)


def _imported(name: str, code: CodeType) -> list[Any]:
    """What a function may import when it is called: if that is a neighbour, every file beside its own."""
    top, folder = name.partition(".")[0], Path(code.co_filename).parent
    if not ((folder / f"{top}.py").is_file() or (folder / top).is_dir()):
        return []
    return [sys.modules.get(name), _files([*folder.glob("*.py"), *(folder / top).rglob("*.py")])]


@cache
def _package(module: str | None) -> str:
    """The source of an installed package that ``installation`` does not cover."""
    top = str(module).partition(".")[0]
    file = getattr(sys.modules.get(top), "__file__", None)
    if not file or top in ("verify", "lemmas", "flint", *LIBRARIES, *sys.stdlib_module_names):
        return ""
    return _files(Path(file).parent.rglob("*.py") if Path(file).stem == "__init__" else [Path(file)])


def _files(files: Iterable[Path]) -> str:
    return _digest([_hash(file.read_bytes()) for file in sorted(files) if file.is_file()])


def _digest(description: Any) -> str:
    return _hash(json.dumps(description).encode())


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
