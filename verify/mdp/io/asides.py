"""Rows among a CSV file's edges that are no edges: totals, and the columns' units.

Each rule takes only a row that could not be an edge, so that no edge is ever lost to it.
"""

import math
import re

from verify.mdp.io.numerals import Numerals

_TOTAL = re.compile(r"\b((sub)?totals?|sums?|average|mean|count)\b|Σ", re.IGNORECASE)
_RULE = re.compile(r":?[-=]{3,}:?|:-+:?|-+:")
_FENCE = re.compile("`{3,}|~{3,}")
ABSENT = ("", "nan", "na")
_BLANKS = frozenset(["", "-", "--", "---", "–", "—", "NA", "NaN", "nan", "N/A", "n/a"])


def is_rule(cells: list[str]) -> bool:
    """Whether it is a line of dashes, such as the one under a Markdown table's header."""
    return all(_RULE.fullmatch(cell) for cell in cells if cell)


def is_fence(cells: list[str]) -> bool:
    return bool(_FENCE.fullmatch(cells[0])) and not any(cells[1:])


def says_total(cells: list[str], labels: list[str]) -> bool:
    """Whether it has a word such as Total, and at most one of an edge's three labels."""
    return (
        not _BLANKS.isdisjoint(labels) and sum(map(is_filled, labels)) < 2 and any(map(_TOTAL.search, cells))
    )


def adds_up(edge: list[str], sums: list[float]) -> bool:
    """Whether it is no edge, and its numbers are the sums of the probabilities and the rewards above it."""
    values = [_value(text) for text in edge[3:]]
    given = [
        (value, total) for value, total, text in zip(values, sums, edge[3:], strict=True) if is_filled(text)
    ]
    cannot_be_an_edge = values[0] > 1.5 or not any(map(is_filled, edge[1:3]))
    is_close = (math.isclose(value, total, rel_tol=1e-3, abs_tol=0.005) for value, total in given)
    return cannot_be_an_edge and bool(given) and all(is_close)


def may_be_units(edge: list[str]) -> bool:
    """Whether it has words in place of an edge's numbers. A probability's unit may be 1."""
    probability, reward = edge[3:]
    return (
        any(text.lower() not in ABSENT for text in edge[3:])
        and math.isnan(_value(reward))
        and (math.isnan(_value(probability)) or not any(map(is_filled, edge[:3])))
    )


def is_filled(cell: str) -> bool:
    return cell not in _BLANKS


def _value(text: str) -> float:
    try:
        return Numerals().read(text)
    except ValueError:
        return math.nan
