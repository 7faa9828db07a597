"""An agent's ``act`` is asked about steps that are never taken, so it must change nothing."""

import ast
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import FunctionType
from typing import Any

from verify.base.recompiling import parse, source_of

CHANGING = ("fill", "sort", "put", "append", "extend", "pop", "clear", "update", "add")  # methods


@lru_cache(maxsize=256)
def change_in_act(cls: Any) -> str | None:
    """The first line at which ``act``, or a method that it calls, writes to the agent."""
    waiting, seen = ["act"], set()
    while waiting:
        seen.add(name := waiting.pop())
        method = getattr(cls, name, None)
        for node, own in _nodes(method) if isinstance(method, FunctionType) else ():
            called = (
                node.func if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) else None
            )
            if called and isinstance(called.value, ast.Name) and called.value.id == own[0]:
                waiting += {called.attr} - seen
            elif _is_store(node, own) or (called and called.attr in CHANGING and _root(called) in own):
                return f"line {node.lineno} of {Path(method.__code__.co_filename).name}"  # type: ignore[union-attr]
    return None


def _nodes(method: FunctionType) -> Iterator[tuple[Any, list[str]]]:
    """Each node of its source, with the name of ``self`` and those of variables that are parts of it."""
    code = method.__code__
    for function in ast.walk(parse(source_of(code.co_filename))):
        if isinstance(function, ast.FunctionDef) and _first_line(function) == code.co_firstlineno:
            own = [code.co_varnames[0] if code.co_argcount else ""]
            for node in ast.walk(function):
                if isinstance(node, ast.Assign) and _root(node.value) in own:
                    own += [x.id for x in node.targets if isinstance(x, ast.Name)]
                yield node, own


def _first_line(function: ast.FunctionDef) -> int:
    return min([function.lineno, *(x.lineno for x in function.decorator_list)])


def _is_store(node: ast.AST, own: list[str]) -> bool:
    return (
        isinstance(node, ast.Attribute | ast.Subscript)
        and isinstance(node.ctx, ast.Store)
        and _root(node) in own
    )


def _root(node: ast.AST) -> str | None:
    """The variable of which this is an attribute or an entry."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None
