"""Guard a per-step agent's code where whole numbers of 64 bits would not give Python's answer.

Its source is rewritten so that each such operator calls a guard, which runs compiled or as it stands. A
guard gives Python's answer, or stops and names the line.
"""

import ast
import operator
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any
from zlib import crc32

import numpy as np
from numba import types
from numba.core.dispatcher import Dispatcher
from numba.extending import overload, register_jitable

from verify.arithmetic.swapping import Swapping
from verify.base.errors import InputError
from verify.base.files import utf8
from verify.base.reaching import names_in
from verify.base.recompiling import compile_tree, recompiled, spelt_out
from verify.runs.stepwise.generators import DRAWS, with_own_draws

MOST = 2.0**63
OPERATORS = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Pow: "pow", ast.LShift: "lshift"}

_places: dict[int, str] = {}  # of all the guards, by numbers that are the same in every process


class Stopped(InputError):
    """Its arguments are what the code does, and the number of its place."""

    def __str__(self) -> str:
        return f"{_places[self.args[1]]} {self.args[0]}"

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return InputError, (str(self),)


@register_jitable
def _require_room(largest: float, place: int) -> None:
    if largest >= MOST:
        raise Stopped("makes a whole number that 64 bits cannot hold. Make one of its parts a float", place)


@register_jitable
def _require_no_fraction(least_power: int, place: int) -> None:
    if least_power < 0:
        raise Stopped("raises a whole number to a negative power. Make the base a float", place)


@register_jitable
def _index(flat: Any, i: Any, place: int) -> Any:
    """Numba does not check an index of ``array.flat``."""
    if not -len(flat) <= i < len(flat):
        raise Stopped("has an index that is out of range", place)
    return i + len(flat) if i < 0 else i


def _guard(plain: Callable[..., Any], in_floats: Callable[..., Any]) -> Callable[..., Any]:
    """The operator ``plain``, which for whole numbers is first worked out ``in_floats``."""
    is_power = plain is operator.pow

    def guard(a: Any, b: Any, place: int) -> Any:
        kinds = {x.dtype.kind if isinstance(x, np.ndarray | np.generic) else type(x) for x in (a, b)}
        if kinds <= {"i", "u", int} and kinds != {int}:  # Python's own whole numbers need no guard.
            if is_power and np.min(b, initial=0) < 0:
                return in_floats(1.0 * a, b)
            _require_room(np.max(np.abs(in_floats(1.0 * a, b)), initial=0), place)
        return plain(a, b)

    @overload(guard, jit_options={"forceinline": True})
    def _(a: Any, b: Any, place: Any) -> Any:
        def on_numbers(a: Any, b: Any, place: Any) -> Any:
            if is_power:
                _require_no_fraction(b, place)
            _require_room(abs(in_floats(1.0 * a, b)), place)
            return plain(a, b)

        def on_arrays(a: Any, b: Any, place: Any) -> Any:
            if is_power:
                for power in np.asarray(b).flat:
                    _require_no_fraction(power, place)
            for entry in in_floats(1.0 * a, b).flat:
                _require_room(abs(entry), place)
            return plain(a, b)

        def unguarded(a: Any, b: Any, place: Any) -> Any:
            return plain(a, b)

        if not all(isinstance(getattr(x, "dtype", x), types.Integer) for x in (a, b)):
            return unguarded
        if isinstance(a, types.Integer) and isinstance(b, types.Integer):
            return on_numbers
        return on_arrays if any(isinstance(x, types.Array) for x in (a, b)) else unguarded

    return guard


@register_jitable
def _shifted(a: Any, b: Any) -> Any:
    return a * 2.0**b


ARITHMETIC = {
    f"_{name}_": _guard(getattr(operator, name), _shifted if name == "lshift" else getattr(operator, name))
    for name in OPERATORS.values()
}
GUARDS = {**ARITHMETIC, "_index_": _index, **DRAWS}


class _Guarding(ast.NodeTransformer):
    def __init__(self, file: str) -> None:
        self._file = Path(file).name

    def _call(self, name: str, at: Any, *args: ast.expr) -> Any:
        number = crc32(utf8(self._file)) // 2 * 2**32 + at.lineno
        _places[number] = f"line {at.lineno} of {self._file}"
        call = ast.Call(ast.Name(f"_{name}_", ast.Load()), [*args, ast.Constant(number)], [])
        return ast.copy_location(call, at)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        """A power that is written with a minus sign is taken in floats, as Python takes it."""
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow) and isinstance(getattr(node.right, "op", None), ast.USub):
            node.left = ast.BinOp(ast.Constant(1.0), ast.Mult(), node.left)
            return node
        name = OPERATORS.get(type(node.op))
        is_safe = not name or _is_small_step(node.op, node.left) or _is_small_step(node.op, node.right)
        return node if is_safe else self._call(str(name), node, node.left, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        """The guard is called first, and the statement stays, since it may change an array in place."""
        self.generic_visit(node)
        name = OPERATORS.get(type(node.op))
        if not name or _is_small_step(node.op, node.value):
            return node
        steps, target = spelt_out(node, suffix := f"_{node.lineno}_{node.col_offset}")
        change = ast.Name(f"_change{suffix}", ast.Store())
        check = self._call(name, node, target(ast.Load()), ast.Name(change.id, ast.Load()))
        steps += [ast.Assign([change], node.value), ast.Expr(check)]
        steps.append(ast.AugAssign(target(ast.Store()), node.op, ast.Name(change.id, ast.Load())))  # type: ignore[arg-type]
        return [ast.copy_location(step, node) for step in steps]

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        return with_own_draws(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        self.generic_visit(node)
        if getattr(node.value, "attr", "") == "flat" and not isinstance(node.slice, ast.Slice):
            node.slice = self._call("index", node, node.value, node.slice)
        return node


def _is_small_step(op: ast.operator, x: ast.expr) -> bool:
    """No run is long enough to pass 64 bits by adding a small constant."""
    is_small = isinstance(x, ast.Constant) and isinstance(x.value, int) and x.value <= 1000
    return is_small and isinstance(op, ast.Add | ast.Sub)


def _with_guards(tree: ast.Module, file: str) -> CodeType:
    return compile_tree(_Guarding(file).visit(tree), file)


def guarded(code: CodeType) -> CodeType:
    """It needs ``GUARDS`` among its globals. Code with no source stays as it is."""
    return recompiled(code, _with_guards) or code


def guard_in_place(function: FunctionType, swapping: Swapping) -> None:
    """For code that runs as plain Python."""
    swapping.set_code(function, guarded(function.__code__))
    for name in names_in(function.__code__):
        if name in GUARDS:
            swapping.set_global(function, name, GUARDS[name])
        elif isinstance(helper := function.__globals__.get(name), Dispatcher):  # It would check no index.
            swapping.set_global(function, name, helper.py_func)
