"""The options that follow the name of an MDP or an agent, as in ``n=12,seed=3``."""

import ast
import math
import re
from collections.abc import Iterator

from verify.base.errors import InputError


def parse_options(text: str) -> dict[str, object]:
    return {key: _value(value) for key, value in written_options(text).items()}


def written_options(text: str) -> dict[str, str]:
    """Each key's value, as it was written."""
    options: dict[str, str] = {}
    for item in _items(text):
        key, equals, value = map(str.strip, item.partition("="))
        if not equals:
            raise InputError(f"expected key=value, not {item!r}")
        if key in options:
            raise InputError(f"the key {key!r} is given twice")
        options[key] = value
    return options


def literal(text: str) -> object:
    """A value that may also be written as in Python. In a list, a shell may have removed the quotes."""
    if text[:1] + text[-1:] in ("[]", "()", "{}", "''", '""') or text == "None":
        try:
            return ast.literal_eval(text)
        except (ValueError, SyntaxError, TypeError, RecursionError):
            if text[0] in "[(":
                return (list if text[0] == "[" else tuple)(map(literal, _items(text[1:-1])))
            raise InputError(f"cannot read the value {text:.60}: write it as in Python") from None
    return _value(text)


def _items(text: str) -> Iterator[str]:
    """The parts between those commas that are outside brackets and quotes."""
    depth, item = 0, ""
    for token in re.findall(r""""[^"]*"|'[^']*'|.""", text, re.DOTALL):
        depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))
        if token == "," and depth <= 0:
            yield from filter(None, [item.strip()])
            item = ""
        else:
            item += token
    if depth > 0:
        raise InputError(f"a bracket is not closed in {text!r:.80}")
    yield from filter(None, [item.strip()])


def _value(text: str) -> object:
    """A truth value, a whole number, a finite number such as 1e-6 or 1/3, or else the text itself."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    top, slash, bottom = text.partition("/")
    try:
        number = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        return text
    if not math.isfinite(number):
        return text
    return int(text) if text.removeprefix("-").isdecimal() else number
