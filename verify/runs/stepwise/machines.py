"""Find the machine code for a run's objects: in this process, on disk, or by compiling them."""

from collections import namedtuple
from collections.abc import Sequence
from dataclasses import fields
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numba import config, typeof, types

from verify.agents.attributes import is_numeric
from verify.agents.load import AgentKind
from verify.base.compiled import uninterrupted
from verify.base.console import note
from verify.base.errors import InputError
from verify.base.numbers import Array
from verify.base.reaching import package_of
from verify.claims.paper import HasConstants
from verify.runs.stepwise.compiling import CannotCompile, CompiledClass, compile_together
from verify.runs.stepwise.frozen import Frozen
from verify.runs.stepwise.kept import Kept

_our_codes: dict[type, Frozen] = {}
_codes: WeakKeyDictionary[AgentKind, dict[type, Frozen]] = WeakKeyDictionary()
_classes: dict[Any, CompiledClass] = {}
_results: dict[Any, Any] = {}  # Numba's, or None for what it cannot compile


class Machine:
    """Plays some objects in compiled code, which uses their very arrays."""

    def __init__(self, objects: Sequence[Any], stored: set[str]) -> None:
        """``stored`` names the attributes that the code assigns to."""
        self.result: Any = None  # Numba's, which has the machine code
        self.fields: list[dict[str, Any]] = []  # of each object, as at the start. Those that vary come first.
        self._objects, varying, fixed = objects, [], []
        for given in map(_fields, objects):
            own = {name: x for name, x in given.items() if _may_vary(x, name in stored)}
            self.fields.append(own | given)
            varying.append(tuple(own.values()))
            fixed.append(tuple(x for name, x in given.items() if name not in own))
        self._arguments = [tuple(varying), tuple(fixed)]

    def signature(self) -> tuple:
        return (*map(typeof, self._arguments), types.float64[::1])

    def play(self, uniforms: Array) -> None:
        self._arguments[0] = uninterrupted(self.result.entry_point)(*self._arguments, uniforms)
        for each, names, values in zip(self._objects, self.fields, self._arguments[0], strict=True):
            vars(each).update(zip(names, values, strict=False))


def code_of(kind: AgentKind, owner: Any) -> Frozen:
    """A user's code is copied afresh for each ``AgentKind``, so a new run sees any edit."""
    codes = _our_codes if package_of(type(owner).__module__) == "verify" else _codes.setdefault(kind, {})
    if type(owner) not in codes:
        codes[type(owner)] = Frozen(owner)
    return codes[type(owner)]


def machine_for(kind: AgentKind, objects: Sequence[Any]) -> Machine | None:
    """None if they cannot be compiled, which is said once."""
    if config.DISABLE_JIT:
        return None
    codes = [code_of(kind, each) for each in objects]
    machine = Machine(objects, {name for code in codes for name in code.stored})
    key = tuple((code.key, _shape(given)) for code, given in zip(codes, machine.fields, strict=True))
    if key not in _results:
        try:
            _results[key] = _load_or_compile(machine, codes, key)
        except CannotCompile as why:
            note(f"{kind.name} runs as plain Python, which is far slower. Numba could not compile it: {why}.")
            _results[key] = None
        except InputError:  # What was refused must not be held against later code that shares a helper.
            _classes.clear()
            _codes.clear()
            raise
    machine.result = _results[key]
    return machine if machine.result else None


def _load_or_compile(machine: Machine, codes: Sequence[Frozen], key: tuple) -> Any:
    kinds = [{name: typeof(x) for name, x in given.items()} for given in machine.fields]
    layout = [[(name, str(x), getattr(x, "fields", ())) for name, x in each.items()] for each in kinds]
    kept = Kept([[code.digest for code in codes], layout])
    if result := kept.load():
        return result
    for own, code, each in zip(key, codes, kinds, strict=True):
        if own not in _classes:
            _classes[own] = CompiledClass(code, each)
    result = compile_together(classes := [_classes[own] for own in key], machine.signature())
    if all(form.is_sure for form in classes):
        kept.save(result)
    return result


def _may_vary(x: Any, is_stored: bool) -> bool:
    """Whether compiled code must hand it back. An array is otherwise changed in place."""
    return is_stored if isinstance(x, np.ndarray) else not isinstance(x, tuple | np.random.Generator)


def _fields(owner: Any) -> dict[str, Any]:
    """The attributes that compiled code can hold. Of a setting it holds the numbers."""
    return {
        name: _numbers_of(x) if isinstance(x, HasConstants) else x
        for name, x in vars(owner).items()
        if is_numeric(x) or isinstance(x, HasConstants | np.random.Generator)
    }


def _numbers_of(setting: Any) -> tuple:
    numbers = {f.name: x for f in fields(setting) if isinstance(x := getattr(setting, f.name), int | float)}
    return _record(tuple(numbers))(**numbers)


@cache
def _record(names: tuple[str, ...]) -> Any:
    return namedtuple("Setting", names)


def _shape(given: dict[str, Any]) -> tuple:
    """Objects of one class can share machine code if they agree in this."""
    return tuple((name, _kind_of(x)) for name, x in given.items())


def _kind_of(x: Any) -> Any:
    """What ``typeof`` tells apart, in less time."""
    if isinstance(x, np.ndarray):
        return x.dtype, x.ndim, x.flags.writeable, x.flags.c_contiguous or (x.flags.f_contiguous and "F")
    return (type(x), *map(type, x)) if isinstance(x, tuple) else type(x)
