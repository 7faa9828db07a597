"""Compile plain objects together: a world, its dice and its luck, an agent and an instrument.

Each becomes a Numba ``jitclass`` with the same methods, whose fields are its numbers and its very arrays.
Those classes stay inside one function, which takes and gives only tuples, and so can be kept on disk.
"""

import operator
import re
import secrets
import warnings
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from numba import njit, types
from numba.core import ir
from numba.core.bytecode import FunctionIdentity
from numba.experimental import jitclass

from verify.base.errors import InputError
from verify.base.user_code import is_claims_file, is_harness_file
from verify.runs.stepwise.frozen import Frozen
from verify.runs.stepwise.uncounted import borrowed, on_stack


class CannotCompile(Exception):
    """Its message says why, and where."""


class CompiledClass:
    """One class, with attributes of these types. A method is compiled when it is first needed."""

    def __init__(self, code: Frozen, kinds: dict[str, Any]) -> None:
        plain = type(code.name, (), code.methods | {"__init__": lambda self: None})
        cls = jitclass(plain, list(kinds.items())).class_type
        methods = [*cls.jit_methods.values(), *cls.jit_static_methods.values()]
        for method in methods:  # A user's index may be out of range, and must not go unnoticed.
            method.targetoptions |= {
                "boundscheck": not is_harness_file(method.py_func.__code__.co_filename),
                "no_cfunc_wrapper": True,
                "no_cpython_wrapper": True,
                "forceinline": True,
            }
        self.code, self.kind, self.dispatchers = code, cls.instance_type, [*methods, *code.helpers.values()]

    @property
    def is_sure(self) -> bool:
        """Whether its digest covers all of it that has been compiled."""
        return not any(each.overloads and each.py_func in self.code.unsure for each in self.dispatchers)


def compile_together(classes: Sequence[CompiledClass], signature: tuple) -> Any:
    """Numba's result for ``play(varying, fixed, uniforms)``, which gives ``varying`` as it then stands.

    The first two have a tuple of fields for each object, which together are all of its fields, in order.
    """
    stored = {name for form in classes for name in form.code.stored}
    make, take_apart = on_stack([form.kind for form in classes], signature[0], stored)

    @njit(no_cfunc_wrapper=True)
    def play(varying: Any, fixed: Any, uniforms: Any) -> Any:
        objects = make(varying, fixed)
        objects[0].play(objects[1], objects[2], objects[3], objects[4], borrowed(uniforms))
        return take_apart(objects)

    # Numba tells functions of one name apart by a count, and links to the first that it has loaded. If each
    # process counted from 1, code from disk could be linked to an earlier version of a user's helper.
    FunctionIdentity._unique_ids = count(secrets.randbits(62))
    try:
        with warnings.catch_warnings(action="ignore"):
            play.compile(signature)
    except Exception as error:  # Numba raises errors of many kinds.
        raise CannotCompile(_reason(error)) from error
    for form in classes:
        _refuse_truncation(form.dispatchers)
    return play.overloads[signature]


def _refuse_truncation(dispatchers: Sequence[Any]) -> None:
    """Compiled code would silently round a float that is stored among whole numbers."""
    for result in (each for dispatcher in dispatchers for each in dispatcher.overloads.values()):
        kinds, blocks = result.type_annotation.typemap, result.type_annotation.blocks
        for statement in (statement for block in blocks.values() for statement in block.body):
            for target, value in _stores(statement, kinds):
                if _holds(target, types.Integer) and _holds(value, types.Float):
                    line, file = statement.loc.line, Path(statement.loc.filename).name
                    raise InputError(
                        f"line {line} of {file} stores a float among whole numbers, which would round it. "
                        "Have start make floats, such as 0.0 or float(H)"
                    )


def _stores(statement: Any, kinds: Any) -> Iterator[tuple[Any, Any]]:
    """The type of each place that a statement writes to, and that of what it writes."""
    if isinstance(statement, ir.SetItem | ir.StaticSetItem):
        yield kinds[statement.target.name], kinds[statement.value.name]
    elif isinstance(statement, ir.SetAttr):
        yield kinds[statement.target.name].struct[statement.attr], kinds[statement.value.name]
    elif isinstance(statement, ir.Assign) and isinstance(step := statement.value, ir.Expr):
        if step.op == "inplace_binop" and isinstance(kinds[step.lhs.name], types.Array):
            yield (
                kinds[step.lhs.name],
                types.float64 if step.fn is operator.itruediv else kinds[step.rhs.name],
            )
        elif step.op == "call" and getattr(called := kinds[step.func.name], "typing_key", None) == (
            types.Array,
            "fill",
        ):
            yield called.this, kinds[step.args[0].name]


def _holds(kind: Any, numbers: type) -> bool:
    return isinstance(getattr(kind, "dtype", kind), numbers)


def _reason(error: Exception) -> str:
    """The cause that Numba names first, at the first line of the user's that it names."""
    text = re.sub(r"\x1b\[\d*m", "", str(error))
    lines = [line.strip(" -") for line in text.splitlines() if line.strip(" -")]
    cause = next((line for line in lines if not re.match("Failed in|Resolution failure", line)), repr(error))
    places = re.findall(r'File "(.*?)", line (\d+)', text)
    place = [f"line {n} of {Path(file).name}: " for file, n in places if is_claims_file(file)]
    return "".join(place[:1]) + re.sub(r"instance\.jitclass\.(\w+)#\w+<.*>", r"\1", cause).rstrip(".:")[:200]
