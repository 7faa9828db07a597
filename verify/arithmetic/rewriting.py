"""Rewrite a user's source so that it computes in checked numbers.

Python would round ``1 / k`` or ``2**0.5`` before any number of ours could see it. So each operator,
comparison, call and float literal becomes a call of one of the ``Hooks``.
"""

import ast
import math
from pathlib import Path
from types import CodeType
from typing import Any

from verify.arithmetic import operators
from verify.arithmetic.arrays import lift
from verify.arithmetic.calls import callee
from verify.arithmetic.numbers import Exact, around, meant
from verify.base.recompiling import compile_tree, source_of, spelt_out

MARK = "\0hooks"  # a constant that stands for the hooks until the code is compiled
OPERATORS = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "truediv", ast.FloorDiv: "floordiv",
    ast.Mod: "mod", ast.Pow: "pow", ast.MatMult: "matmul",
}  # fmt: skip


class Hooks:
    callee, lift, exact, copied = callee, lift, Exact, around
    in_place, invert, attribute = operators.in_place, operators.invert, operators.attribute
    add, sub, mul, truediv = operators.add, operators.sub, operators.mul, operators.truediv
    floordiv, mod, pow, matmul = operators.floordiv, operators.mod, operators.pow, operators.matmul


def in_checked_numbers(tree: Any, file: str, mode: str = "exec") -> CodeType:
    return _with_hooks(compile_tree(_Rewriter(file).visit(tree), file, mode))


def _with_hooks(code: CodeType) -> CodeType:
    def replaced(x: Any) -> Any:
        return _with_hooks(x) if isinstance(x, CodeType) else Hooks if type(x) is str and x == MARK else x

    return code.replace(co_consts=tuple(map(replaced, code.co_consts)))


def _hook(name: str, at: ast.AST, *args: Any) -> Any:
    given = [x if isinstance(x, ast.AST) else ast.Constant(x) for x in args]
    return ast.copy_location(ast.Call(ast.Attribute(ast.Constant(MARK), name, ast.Load()), given, []), at)  # type: ignore[arg-type]


class _Rewriter(ast.NodeTransformer):
    def __init__(self, file: str) -> None:
        self._file = file

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        self.generic_visit(node)
        if not (name := OPERATORS.get(type(node.op))):
            return node
        steps, target = spelt_out(node)
        value = _hook("in_place", node, name, target(ast.Load()), node.value)
        return [*steps, ast.copy_location(ast.Assign([target(ast.Store())], value), node)]

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        self.generic_visit(node)
        name = OPERATORS.get(type(node.op))
        return _hook(name, node, node.left, node.right) if name else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        self.generic_visit(node)
        return _hook("invert", node, node.operand) if isinstance(node.op, ast.Invert) else node

    def visit_Compare(self, node: ast.Compare) -> Any:
        self.generic_visit(node)
        if not any(isinstance(op, ast.Is | ast.IsNot) for op in node.ops):
            node.left, *node.comparators = (_hook("lift", x, x) for x in (node.left, *node.comparators))
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        text = f"{ast.unparse(node.func)[-60:]} at line {node.lineno} of {Path(self._file).name}"
        self.generic_visit(node)
        node.func = _hook("callee", node.func, node.func, text)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        self.generic_visit(node)
        is_hooked = node.attr in operators.OF_SCALARS and isinstance(node.ctx, ast.Load)
        return _hook("attribute", node, node.value, node.attr) if is_hooked else node

    def visit_FormattedValue(self, node: ast.FormattedValue) -> Any:
        self.generic_visit(node)
        node.value = _hook("lift", node.value, node.value)
        return node

    def visit_Constant(self, node: ast.Constant) -> Any:
        """A literal of 16 digits or more was copied from a float, and stands for a number near it."""
        if type(node.value) is not float or not math.isfinite(node.value):
            return node
        value = meant(node.value, 15)
        text = ast.get_source_segment(source_of(self._file), node) if abs(node.value) < 1e-305 else None
        if text and "e-" in text.lower():  # Python has lost some of its digits, or all of them.
            value = Exact(text.replace("_", ""))
        return (
            _hook("copied", node, node) if value is None else _hook("exact", node, *value.as_integer_ratio())
        )

    def visit_match_case(self, node: ast.match_case) -> Any:
        """A pattern must stay as it is."""
        pattern, node.pattern = node.pattern, ast.MatchAs()
        self.generic_visit(node)
        node.pattern = pattern
        return node
