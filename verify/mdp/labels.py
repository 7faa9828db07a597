"""When two labels are the same. Every way in follows this one rule, for states, actions and the start.

Labels are the same if they are equal in Python, print alike, or spell one number, as 1e+05 and 100000 do.
Zeros that pad a numeral, as in 01 and 1.10, may be part of a name, so such a label is only text.
"""

import re
from collections.abc import Hashable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any
from unicodedata import normalize

import numpy as np

from verify.base.numbers import Array
from verify.mdp.io.numerals import reads_two_ways

_NUMERAL = re.compile(
    r"[+-]?((0|[1-9][0-9]{0,39})([.,]0+|\.|\.[0-9]*[1-9])?"  # 7, 7.00 and 7.25
    r"|[0-9]([.,][0-9]+)?[eE][+-][0-9]{1,3}"  # as programs write an exponent
    r"|[1-9](\.[0-9]+)?[eE][0-9]{1,3})"  # and as people do
)


class Labels:
    """Numbers the spellings as they come."""

    def __init__(self) -> None:
        self._index: dict[str, int] = {}
        self._labels: list[Any] = []

    def __len__(self) -> int:
        return len(self._labels)

    def __contains__(self, label: Any) -> bool:
        return str(label) in self._index

    def add(self, label: Any) -> int:
        index = self._index.setdefault(str(label), len(self._labels))
        if index == len(self._labels):
            self._labels.append(label)
        return index

    def merged(self) -> tuple[list[Any], Array]:
        """The distinct labels, each in its shortest spelling, and the place among them of each spelling.

        Whole numbers are ordered by value, and names as they first appeared.
        """
        meanings = list(map(meaning, self._labels))
        distinct: dict[Hashable, Any] = {}
        for label, key in zip(self._labels, meanings, strict=True):
            distinct[key] = min(distinct.get(key, label), label, key=lambda x: (len(str(x)), str(x)))
        values: dict[Hashable, Any] = {key: whole_number(label) for key, label in distinct.items()}
        order = list(distinct) if None in values.values() else sorted(distinct, key=values.__getitem__)
        place = {key: i for i, key in enumerate(order)}
        return [distinct[key] for key in order], np.array([place[key] for key in meanings], dtype=np.int64)


def meaning(label: Any) -> Hashable:
    """A key that is equal for labels that are the same."""
    if isinstance(label, str):
        text = label.replace("−", "-")
        if not _NUMERAL.fullmatch(text) or (reads_two_ways(text) and text.endswith("000")):
            return normalize("NFC", label)
        number = Decimal(text.replace(",", "."))
        return int(number) if number == int(number) else float(number)
    try:
        hash(label)
    except TypeError:
        return meaning(str(label))
    return label.item() if isinstance(label, np.number | np.bool_) else label


def whole_number(label: Any) -> int | None:
    """The whole number that a label stands for, by which it is ordered."""
    key: Any = meaning(label)
    if isinstance(key, str):
        return int(key) if re.fullmatch(r"-?[0-9]{1,18}", key) else None
    return int(key) if isinstance(key, int | float | Fraction) and key % 1 == 0 else None


def places(labels: Sequence[Any], wanted: Sequence[Any]) -> list[int | None]:
    """Where each wanted label stands among the labels, or None."""
    by_text = {str(label): i for i, label in enumerate(labels)}
    if all(str(label) in by_text for label in wanted):
        return [by_text[str(label)] for label in wanted]
    by_meaning = {meaning(label): i for i, label in enumerate(labels)}
    return [by_text.get(str(label), by_meaning.get(meaning(label))) for label in wanted]


def some(labels: Sequence[Any]) -> str:
    """The first few, for a message."""
    more = f" and {len(labels) - 5:,} more" if len(labels) > 5 else ""
    return ", ".join(repr(str(label)) for label in labels[:5]) + more
