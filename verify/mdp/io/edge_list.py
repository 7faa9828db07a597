"""Read an MDP from a CSV file with one edge on each line."""

import math
import re
from array import array
from collections.abc import Iterator
from pathlib import Path
from unicodedata import normalize

import numpy as np

from verify.base.arithmetic import Array
from verify.base.errors import InputError
from verify.mdp.build import Episodes, Start, from_columns, in_order
from verify.mdp.core import MDP
from verify.mdp.io.numerals import Numerals, reads_two_ways
from verify.mdp.io.table import COLUMNS, NOT_TEXT, edge_rows, find_header
from verify.mdp.limits import MAX_EDGES, MAX_STATES, check_size


def read_csv(path: Path, *, start: Start | None = None, episodes: Episodes = "restart") -> MDP:
    _check_length(path)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            header = find_header(file)
            (x, a, y, p, r), lines, states, actions = _read_edges(edge_rows(file, header), header.delimiter)
    except UnicodeDecodeError:
        raise InputError(NOT_TEXT) from None
    state_labels, state_rank = _merged(states)
    action_labels, action_rank = _merged(actions)
    x, a, y = state_rank[x], action_rank[a], state_rank[y]
    _check_spelling(state_labels, x, y, lines)
    notes = [f"The column {cell!r:.40} is ignored." for cell in header.ignored]
    return from_columns(
        (x, a, y, p, r),
        state_labels,
        action_labels,
        name=path.name,
        start=start,
        episodes=episodes,
        notes=notes,
        lines=lines,
    )


def _check_length(path: Path) -> None:
    """Counting lines is far quicker than reading them."""
    with path.open("rb") as file:
        lines = sum(block.count(b"\n") for block in iter(lambda: file.read(2**20), b""))
    check_size(edges=lines - 1)


def _read_edges(
    rows: Iterator[tuple[int, list[str]]], delimiter: str
) -> tuple[list[Array], Array, dict[str, int], dict[str, int]]:
    """The five columns, each edge's line, and the indices of the states' and the actions' labels."""
    states: dict[str, int] = {}
    actions: dict[str, int] = {}
    indices, numbers, numerals = array("q"), array("d"), Numerals()
    undecided: list[tuple[int, int, str]] = []

    def number(text: str, column: str, line: int) -> float:
        try:
            return numerals.read(text)
        except ValueError:
            why = f"{text!r:.40} is not a number" if text else "is empty"
            raise InputError(f"line {line}: the {column} {why}") from None

    for line, (state, action, successor, probability, reward) in rows:
        if not (state and action and successor):
            raise InputError(f"line {line}: the {COLUMNS[[state, action, successor].index('')]} is empty")
        x, y = states.setdefault(state, len(states)), states.setdefault(successor, len(states))
        indices.extend((x, actions.setdefault(action, len(actions)), y, line))
        absent = probability.lower() in ("", "nan", "na")  # the builder refuses these, with the pair's sum
        numbers.append(math.nan if absent else number(probability, "probability", line))
        numbers.append(number(reward, "reward", line))
        if reads_two_ways(reward):
            undecided.append((len(numbers) - 1, line, reward))
        if len(states) > 2 * MAX_STATES or len(numbers) > 2 * MAX_EDGES:  # a state may be both 7 and 7.0
            check_size(states=len(states), edges=len(numbers) // 2)
    for place, line, text in undecided:
        if (value := numerals.settle(text, "." if delimiter == "," and "." in text else None)) is None:
            whole = re.sub("[.,]", "", text)
            raise InputError(f"line {line}: the reward {text} is ambiguous: write {whole} or {text}0")
        numbers[place] = value
    *labels, lines = np.asarray(indices).reshape(-1, 4).T
    return [*labels, *np.asarray(numbers).reshape(-1, 2).T], lines, states, actions


def _merged(labels: dict[str, int]) -> tuple[list[str], Array]:
    """``in_order``, with 7.0 as 7 if all the labels are whole numbers."""
    wholes = list(map(_whole, labels))
    names = wholes if all(wholes) else list(labels)
    index = {name: i for i, name in enumerate(dict.fromkeys(names))}
    ordered, rank = in_order(index)
    return ordered, rank[[index[name] for name in names]]


def _whole(label: str) -> str:
    """The whole number that a label spells, or nothing."""
    if re.fullmatch(r"-?[0-9]+", label):
        return label
    if re.fullmatch(r"-?[0-9]{1,9}([.,]0+|\.[0-9]+[eE]\+0[0-9])", label) and not reads_two_ways(label):
        number = float(label.replace(",", "."))
        return str(int(number)) if number.is_integer() else ""
    return ""


def _check_spelling(states: list[str], x: Array, y: Array, lines: Array) -> None:
    """A second spelling of a state would silently end episodes, or take an action away from it."""

    def plain(label: str) -> object:
        if re.fullmatch(r"[-+]?[0-9]{1,15}(\.[0-9]*)?", label):
            return float(label)
        label = "".join(filter(str.isprintable, normalize("NFKC", label))).casefold()
        return re.sub(r"""^['"](.*)['"]$|\.$|(?<!\d)[ _]|[ _](?!\d)""", r"\1", label)

    has_rows, entered = (np.bincount(column, minlength=len(states)) > 0 for column in (x, y))
    first: dict[object, int] = {}
    for i in np.lexsort((~entered, ~has_rows)).tolist():  # the ordinary states come first
        twin = first.setdefault(plain(states[i]), i)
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
