"""Compile each agent once in a process, and say so once if it cannot be."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

from numba import config

from verify.agents.load import AgentKind
from verify.base.console import note
from verify.parallel.fingerprint import Fingerprints
from verify.runs.stepwise.compiling import CannotCompile, CompiledClass, Machine, compiled_class, shape_of

_codes: WeakKeyDictionary[AgentKind, dict[type, Any]] = WeakKeyDictionary()
_classes: dict[Any, CompiledClass] = {}
_machines: dict[Any, Machine | None] = {}


def machine_for(kind: AgentKind, objects: Sequence[Any]) -> Machine | None:
    """Numba freezes the globals that code reads, so code is kept under a fingerprint that has them."""
    if config.DISABLE_JIT:
        return None
    codes = _codes.setdefault(kind, {})
    for cls in {type(each) for each in objects} - codes.keys():
        codes[cls] = Fingerprints().of(cls) or cls
    if (key := tuple((codes[type(each)], shape_of(each)) for each in objects)) not in _machines:
        _classes.update(
            {own: compiled_class(each) for own, each in zip(key, objects, strict=True) if own not in _classes}
        )
        try:
            _machines[key] = Machine([_classes[own] for own in key], objects)
        except CannotCompile as why:
            note(f"{kind.name} runs as plain Python, which is far slower. Numba could not compile it: {why}.")
            _machines[key] = None
    return _machines[key]
