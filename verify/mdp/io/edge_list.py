"""Read an MDP from a CSV file with one edge on each line."""

import math
import re
from array import array
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from verify.base.errors import InputError
from verify.base.numbers import Array
from verify.mdp.build import Episodes, from_columns
from verify.mdp.core import MDP
from verify.mdp.io.header import COLUMNS, find_header
from verify.mdp.io.numerals import Numerals, reads_two_ways
from verify.mdp.io.rows import edge_rows, with_row_names
from verify.mdp.io.spelling import check_spelling
from verify.mdp.labels import Labels, meaning
from verify.mdp.limits import MAX_EDGES, MAX_STATES, check_size
from verify.mdp.start import Start

USUAL_ENCODINGS = "Excel's files need --encoding cp1252 or --encoding utf-16"


def read_csv(
    path: Path, *, encoding: str | None = None, start: Start | None = None, episodes: Episodes = "restart"
) -> MDP:
    _check_length(path)
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, ValueError):
        raise InputError(f"no encoding is named {encoding!r}: {USUAL_ENCODINGS}") from None
    try:
        with path.open(encoding=encoding or "utf-8", newline="") as file:
            header = with_row_names(file, find_header(file))
            (x, a, y, p, r), lines, states, actions = _read_edges(edge_rows(file, header), header.delimiter)
    except UnicodeError:
        raise InputError(
            f"this is not {encoding or 'UTF-8'} text, so name its encoding: {USUAL_ENCODINGS}"
        ) from None
    (state_labels, state_rank), (action_labels, action_rank) = states.merged(), actions.merged()
    x, a, y = state_rank[x], action_rank[a], state_rank[y]
    check_spelling(state_labels, x, y, lines)
    return from_columns(
        (x, a, y, p, r),
        _plainly(state_labels),
        _plainly(action_labels),
        name=path.name,
        start=start,
        episodes=episodes,
        notes=header.notes,
        lines=lines,
    )


def _check_length(path: Path) -> None:
    """Counting lines is far quicker than reading them."""
    with path.open("rb") as file:
        lines = sum(block.count(b"\n") for block in iter(lambda: file.read(2**20), b""))
    check_size(edges=lines - 1)


def _read_edges(
    rows: Iterator[tuple[int, list[str]]], delimiter: str
) -> tuple[list[Array], Array, Labels, Labels]:
    """The five columns, each edge's line, and the states' and the actions' labels."""
    states, actions = Labels(), Labels()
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
        indices.extend((states.add(state), actions.add(action), states.add(successor), line))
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


def _plainly(labels: list[str]) -> list[str]:
    """With 7.0 as 7, if all the labels are whole numbers."""
    numbers = list(map(meaning, labels))
    return list(map(str, numbers)) if all(isinstance(number, int) for number in numbers) else labels
