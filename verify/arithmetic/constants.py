"""Work a file's constants out again in checked numbers, such as the C of ``C = 1 - math.cos(1e-5)``.

Only what is made of literals, other such constants and the usual functions is worked out. Nothing else of
the file is run.
"""

import ast
import builtins
from collections import Counter
from copy import deepcopy
from functools import lru_cache
from typing import Any

import numpy as np

from verify.arithmetic.judgement import Judgement, judging
from verify.arithmetic.rewriting import in_checked_numbers
from verify.base.recompiling import compile_tree, parse, source_of

MODULES = ("math", "numpy", "numpy.linalg")
BUILTINS = ("abs", "float", "int", "len", "list", "max", "min", "pow", "range", "round", "sum", "tuple")
FORBIDDEN = ("random", "load", "save", "file", "txt")  # in a name of NumPy's that draws, reads or writes


def checked_constant(file: str, name: str, value: Any, bits: int) -> Any:
    """The checked form of a global, or None if that is not a constant which still has its first value."""
    if not isinstance(value, float | np.ndarray | list | tuple):
        return None
    plain, checked = _both_values(file, source_of(file), name, bits)
    is_same = type(plain) is type(value) and np.array_equal(_objects(plain), _objects(value))
    return deepcopy(checked) if is_same else None


def _objects(x: Any) -> Any:
    return x if isinstance(x, np.ndarray) else np.array(repr(x))


@lru_cache(maxsize=1024)
def _both_values(file: str, source: str, name: str, bits: int) -> tuple[Any, Any]:
    try:
        with judging(Judgement(bits)) as judgement:
            values = _Names(file, source, compile_tree)[name], _Names(file, source, in_checked_numbers)[name]
    except Exception:  # It needs something that is not worked out here.
        return None, None
    return (None, None) if judgement.trusted or judgement.blurred else values


class _Names(dict[str, Any]):
    """A file's globals, each of which is worked out as it is first read."""

    def __init__(self, file: str, source: str, compile: Any) -> None:
        super().__init__(__builtins__={name: getattr(builtins, name) for name in BUILTINS})
        self._file, self._compile, self._values = file, compile, {}
        tree = parse(source)
        stores = Counter(name for statement in tree.body for name in _bound_by(statement))
        for statement in tree.body:
            if isinstance(statement, ast.Import | ast.ImportFrom) and set(_modules(statement)) <= set(
                MODULES
            ):
                imported: dict[str, Any] = {}
                exec(compile_tree(ast.Module([statement], []), file), imported)
                self.update({name: x for name, x in imported.items() if name != "__builtins__"})
            for target, value in _assignments(statement):
                if isinstance(target, ast.Name) and stores[target.id] == 1:
                    self._values[target.id] = value

    def __missing__(self, name: str) -> Any:
        value = self._values.pop(name)
        if any(word in ast.unparse(value) for word in FORBIDDEN):
            raise NameError(name)
        self[name] = eval(self._compile(ast.Expression(value), self._file, "eval"), self)
        return self[name]


def _modules(statement: ast.Import | ast.ImportFrom) -> list[str | None]:
    return [statement.module] if isinstance(statement, ast.ImportFrom) else [x.name for x in statement.names]


def _bound_by(statement: ast.stmt) -> list[str]:
    nodes = () if isinstance(statement, ast.FunctionDef | ast.ClassDef) else ast.walk(statement)
    return [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)]


def _assignments(statement: ast.stmt) -> list[tuple[ast.expr, ast.expr]]:
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or statement.value is None:
        return []
    target = statement.target if isinstance(statement, ast.AnnAssign) else statement.targets[0]
    if isinstance(target, ast.Tuple) and isinstance(statement.value, ast.Tuple):
        return list(zip(target.elts, statement.value.elts, strict=False))
    return [(target, statement.value)]
