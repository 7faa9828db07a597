"""Refuse a file in which one state or action seems to have two labels.

A second spelling would silently end episodes, or take an action away from the state.
"""

import re
from collections.abc import Hashable
from html import unescape
from unicodedata import normalize

import numpy as np

from verify.base.errors import InputError
from verify.base.numbers import Array
from verify.mdp.labels import meaning
from verify.mdp.limits import ROW_TOLERANCE

_MARKUP = re.compile(r"\x1b\[[\d;]*m|</?(?:b|i|u|em|strong|span|code|br)\b[^<>]*>")  # colours and HTML
_EMPHASIS = re.compile(r"^([*`]+)(.+)\1$")  # in Markdown


def check_spelling(states: list[str], x: Array, y: Array, lines: Array) -> None:
    """Labels that look alike are two states only if each has rows and is entered."""
    has_rows, entered = (np.bincount(column, minlength=len(states)) > 0 for column in (x, y))
    first: dict[Hashable, int] = {}
    for i in np.lexsort((~entered, ~has_rows)).tolist():  # the ordinary states come first
        for twin in (first.setdefault(look, i) for look in _looks(states[i])):
            if twin != i and has_rows[twin] and not (has_rows[i] and entered[i]):
                raise InputError(
                    f"line {lines[((x == i) | (y == i)).argmax()]}: {states[i]!r} "
                    f"{'is never entered' if has_rows[i] else 'has no rows'}, "
                    f"and looks like {states[twin]!r}: spell them alike, or rename one"
                )
        if states[i].startswith("#") and not entered[i]:
            raise InputError(
                f"line {lines[(x == i).argmax()]} may be a comment or an edge from {states[i]!r}: "
                "delete the line, or its #"
            )


def check_actions(actions: list[str], x: Array, a: Array, p: Array, lines: Array) -> None:
    """Actions that look alike are two only if neither holds just a part of a state's probability."""
    first: dict[Hashable, int] = {}
    for i, label in enumerate(actions):
        for twin in {first.setdefault(look, i) for look in _looks(label)} - {i}:
            mine, theirs = (np.bincount(x, p * (a == action)) for action in (i, twin))
            is_split = (np.minimum(mine, theirs) > 0) & (mine + theirs <= 1 + ROW_TOLERANCE)
            for line in lines[is_split[x] & (a == i)][:1]:
                raise InputError(
                    f"line {line}: the action {label!r} looks like {actions[twin]!r}, "
                    "and they share one state's probabilities: spell them alike"
                )


def _looks(label: str) -> list[Hashable]:
    """What a label may have been meant as. 1.000 may be one or a thousand."""
    label = _EMPHASIS.sub(r"\2", unescape(_MARKUP.sub("", label)).strip())
    if not isinstance(number := meaning(label), str):
        return [number]
    looks: list[Hashable] = []
    if re.fullmatch(r"[-+]?[1-9][0-9]{0,2}([.,'’\s][0-9]{3}){1,4}", label):
        looks.append(int(re.sub(r"[.,'’\s]", "", label)))
    if re.fullmatch(r"[-+]?([0-9]{1,15}(\.[0-9]*)?|\.[0-9]+)", label):
        return [*looks, float(label)]
    label = "".join(filter(str.isprintable, normalize("NFKC", label))).casefold()
    return [*looks, meaning(re.sub(r"""^['"](.*)['"]$|\.$|(?<!\d)[ _]|[ _](?!\d)""", r"\1", label))]
