"""Prove from an agent's compiled code that ``update(h, x, …)`` can change no action but that at (h, x).

A *row* of an array is ``self.Q[h, x]`` and all within it, where h and x are the method's own arguments.
Whatever ``update`` writes and ``act`` reads, both must keep to its row. Any use that is not understood counts
as a write to the whole array, or ends the proof.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numba.core import ir
from numba.core.compiler import run_frontend

from verify.arithmetic import public
from verify.base.reaching import names_in
from verify.runs.stepwise.frozen import Frozen
from verify.runs.stepwise.guards import ARITHMETIC

SELF, STAGE, STATE = object(), object(), object()
ROW = STAGE, STATE

# These change no argument, and give no view of one.
SUMMARIES = ("max", "min", "sum", "mean", "argmax", "argmin", "any", "all", "copy", "shape", "size")
PURE = (
    min, max, abs, sum, len, int, float, math.sqrt, math.log, math.exp, public.sqrt, public.log, public.exp,
    np.max, np.min, np.sum, np.mean, np.argmax, np.argmin, *ARITHMETIC.values(),
)  # fmt: skip

_proved: dict[Any, bool] = {}


@dataclass(frozen=True)
class Part:
    """One of the agent's attributes, after these indices. None stands for any index."""

    name: str
    index: tuple = ()


@dataclass(frozen=True)
class Method:
    name: str


class NoProof(Exception):
    pass


def learns_locally(agent: Any, code: Frozen) -> bool:
    """It holds only of the compiled agent, whose globals are constants and whose fields keep their types."""
    arrays = {name: x for name, x in vars(agent).items() if isinstance(x, np.ndarray)}
    if (key := (code.key, *arrays)) not in _proved:
        _proved[key] = _prove(code, set(arrays))
    return (
        _proved[key]
        and all(x.flags.forc for x in arrays.values())  # Otherwise its rows might overlap.
        and not any(np.may_share_memory(*pair) for pair in combinations(arrays.values(), 2))
    )


def _prove(code: Frozen, arrays: set[str]) -> bool:
    if code.unsure or any("as_strided" in names_in(each.__code__) for each in code.functions):
        return False
    try:
        read, learned = (set(_Body(code, arrays, name, (SELF, *ROW)).uses()) for name in ("act", "update"))
    except Exception:  # NoProof, or one of Numba's many kinds
        return False
    return all(
        first.index == second.index == ROW
        for first, _ in read
        for second, may_write in learned
        if may_write and first.name == second.name
    )


class _Body:
    """A method in Numba's form, where each statement does one thing, with what its first arguments are."""

    def __init__(self, code: Frozen, arrays: set[str], name: str, args: tuple, callers: tuple = ()) -> None:
        if name in callers or not isinstance(method := code.methods[name], FunctionType):
            raise NoProof
        self._code, self._arrays, self._args, self._callers = code, arrays, args, (*callers, name)
        self._statements = [each for block in run_frontend(method).blocks.values() for each in block.body]
        self._values = defaultdict(list)
        for each in self._statements:
            if isinstance(each, ir.Assign):
                self._values[each.target.name].append(each.value)

    def uses(self) -> Iterator[tuple[Part, bool]]:
        """Each part of the agent that it may read, and whether it may also write there."""
        for each in self._statements:
            if isinstance(each, ir.Assign):
                yield from self._uses_in(each.value)
                if len(self._values[each.target.name]) > 1:  # What such a variable holds is not followed.
                    yield from _handed_over(self._meaning(each.value), True)
            elif isinstance(each, ir.SetItem):
                yield from _handed_over(self._indexed(each.target, each.index), True)
                yield from self._all([each.index, each.value], False)
            elif isinstance(each, ir.SetAttr):
                if self._meaning(each.target) is not SELF or each.attr in self._arrays:
                    raise NoProof  # Two arrays could become one.
                yield Part(each.attr), True
                yield from self._all([each.value], False)
            else:
                yield from self._all(each.list_vars(), not isinstance(each, ir.Branch))

    def _uses_in(self, x: Any) -> Iterator[tuple[Part, bool]]:
        if not isinstance(x, ir.Expr):
            return
        if x.op == "make_function":
            raise NoProof
        if x.op == "getattr":
            if (owner := self._meaning(x.value)) is not SELF:
                yield from _handed_over(owner, x.attr not in SUMMARIES)
            elif x.attr not in self._arrays:
                yield Part(x.attr), False
        elif x.op == "getitem":
            yield from self._all([x.index], False)
        elif x.op == "inplace_binop":
            yield from self._all([x.lhs], True)
            yield from self._all([x.rhs], False)
        elif x.op == "call" and isinstance(called := self._meaning(x.func), Method):
            if x.kws or x.vararg or x.varkwarg:
                raise NoProof
            args = SELF, *map(self._meaning, x.args)
            yield from _Body(self._code, self._arrays, called.name, args, self._callers).uses()
        elif x.op == "call":
            yield from self._all(x.list_vars(), not any(self._meaning(x.func) is each for each in PURE))
        else:
            yield from self._all(x.list_vars(), x.op not in ("binop", "unary"))

    def _all(self, variables: list[Any], may_write: bool) -> Iterator[tuple[Part, bool]]:
        for each in variables:
            yield from _handed_over(self._meaning(each), may_write)

    def _meaning(self, x: Any) -> Any:
        """What a variable or an expression is sure to be, or None."""
        if isinstance(x, ir.Var):
            return self._meaning(values[0]) if len(values := self._values[x.name]) == 1 else None
        if isinstance(x, ir.Arg):
            return self._args[x.index] if x.index < len(self._args) else None
        if isinstance(x, ir.Global | ir.FreeVar):
            return x.value if callable(x.value) or isinstance(x.value, ModuleType) else None
        op = getattr(x, "op", None)
        if op == "build_tuple":
            return tuple(map(self._meaning, x.items))
        if op == "getitem":
            return self._indexed(x.value, x.index)
        owner = self._meaning(x.value) if op == "getattr" else None
        if isinstance(owner, ModuleType):
            return found if callable(found := getattr(owner, x.attr)) else None
        if owner is SELF and x.attr in self._code.methods:
            return Method(x.attr)
        return Part(x.attr) if owner is SELF and x.attr in self._arrays else None

    def _indexed(self, array: Any, index: Any) -> Part | None:
        if not isinstance(whole := self._meaning(array), Part):
            if whole is SELF or isinstance(whole, Method):
                raise NoProof
            return None
        more = given if isinstance(given := self._meaning(index), tuple) else (given,)
        return Part(whole.name, (*whole.index, *(x if x in ROW else None for x in more))[:2])


def _handed_over(meaning: Any, may_write: bool) -> Iterator[tuple[Part, bool]]:
    if meaning is SELF or isinstance(meaning, Method):
        raise NoProof
    if isinstance(meaning, Part):
        yield meaning, may_write
