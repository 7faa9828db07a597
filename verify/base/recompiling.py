"""Compile a user's function again from its source, with that source rewritten."""

import ast
import dis
import linecache
import warnings
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from types import CodeType
from typing import Any, TypeAlias

Rewrite: TypeAlias = Callable[[ast.Module, str], CodeType]  # from a file's tree and its name, to its code

COMPARED = ("BINARY_OP", "COMPARE_OP", "LOAD_CONST", "LOAD_FAST")


def recompiled(code: CodeType, rewrite: Rewrite) -> CodeType | None:
    """None if Python has kept no source for the code, or if its file has since been edited."""
    file = code.co_filename
    if found := _lookup(code, file, source_of(file), rewrite):
        return found
    linecache.checkcache(file)
    return _lookup(code, file, source_of(file), rewrite)


def source_of(file: str) -> str:
    return "".join(linecache.getlines(file))


def compile_tree(tree: Any, file: str, mode: str = "exec") -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT  # A notebook's cell may have one.
        return compile(ast.fix_missing_locations(tree), file, mode, flags, dont_inherit=True)


def parse(source: str) -> ast.Module:
    """It is empty if the text is not Python, as an edited file may not be."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except SyntaxError:
        return ast.parse("")


def spelt_out(
    node: ast.AugAssign, suffix: str = ""
) -> tuple[list[ast.stmt], Callable[[ast.expr_context], ast.expr]]:
    """For ``a[i] += b``: statements that work out a and i once, and what makes ``a[i]`` from those."""
    steps: list[ast.stmt] = []

    def kept(name: str, value: ast.expr) -> ast.Name:
        steps.append(ast.copy_location(ast.Assign([ast.Name(name, ast.Store())], value), node))
        return ast.Name(name, ast.Load())

    if isinstance(target := node.target, ast.Name):
        return steps, partial(ast.Name, target.id)
    owner = kept(f"_owner{suffix}_", target.value)
    if isinstance(target, ast.Attribute):
        return steps, partial(ast.Attribute, owner, target.attr)
    return steps, partial(ast.Subscript, owner, kept(f"_place{suffix}_", target.slice))


def nested(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of each function, class and comprehension within it."""
    yield code
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from nested(inner)


@lru_cache(maxsize=4096)
def _lookup(code: CodeType, file: str, source: str, rewrite: Rewrite) -> CodeType | None:
    alike = [
        (old, new)
        for old, new in _both_forms(file, source, rewrite)
        if (old.co_qualname, old.co_firstlineno, old.co_freevars)
        == (code.co_qualname, code.co_firstlineno, code.co_freevars)
    ]
    # Pytest compiles its own form of each assert, which no source matches, and may move a lambda inside one.
    has_asserts = any("@pytest_ar" in inner.co_names for inner in nested(code))
    same = [(old, new) for old, new in alike if has_asserts or _outline(old) == _outline(code)]
    in_place = [
        (old, new) for old, new in same if len(same) == 1 or has_asserts or _places(old) == _places(code)
    ]
    return in_place[0][1] if in_place else None


@lru_cache(maxsize=256)
def _both_forms(file: str, source: str, rewrite: Rewrite) -> list[tuple[CodeType, CodeType]]:
    """Each piece of code in the file, as it was written and as it is rewritten."""
    written, rewritten = compile_tree(parse(source), file), rewrite(parse(source), file)
    return list(zip(nested(written), nested(rewritten), strict=True))


def _outline(code: CodeType) -> list[Any]:
    """What tells two functions apart. It is the same whether a file or one statement was compiled."""
    return [[inner.co_names for inner in nested(code)], [step.argval for step in _telling_steps(code)]]


def _places(code: CodeType) -> list[Any]:
    """What tells apart two lambdas on one line, whose constants are equal as floats but spelt differently."""
    return [step.positions for step in _telling_steps(code)]


def _telling_steps(code: CodeType) -> list[dis.Instruction]:
    steps = (step for inner in nested(code) for step in dis.get_instructions(inner))
    return [step for step in steps if step.opname in COMPARED and not isinstance(step.argval, CodeType)]
