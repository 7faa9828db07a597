"""The name under which a claim keeps an answer, such as ``n`` in ``n = case.integer(1, 10)``."""

import ast
import linecache
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from types import CodeType


@lru_cache(maxsize=1000)
def name_at(code: CodeType, instruction: int) -> str:
    """For the call at this instruction. One that is assigned to nothing is named by its place."""
    line, _, column, _ = next(islice(code.co_positions(), instruction // 2, None))
    try:
        tree = ast.parse("".join(linecache.getlines(code.co_filename)))
    except SyntaxError:  # The file has been edited since it was imported.
        tree = ast.parse("")
    for target, value in _assignments(tree):
        start, end = (value.lineno, value.col_offset), (value.end_lineno or 0, value.end_col_offset or 0)
        if start <= (line or 0, column or 0) < end and isinstance(target, ast.Name):
            return target.id
    return f"the value at line {line}, column {(column or 0) + 1}"


def _assignments(tree: ast.AST) -> Iterator[tuple[ast.expr, ast.expr]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.NamedExpr | ast.AnnAssign) and node.value:
            yield node.target, node.value
        elif isinstance(node, ast.Assign):
            target = node.targets[0]
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                yield from zip(target.elts, node.value.elts, strict=False)
            else:
                yield target, node.value
