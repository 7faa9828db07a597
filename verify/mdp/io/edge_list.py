"""Read an MDP from a CSV file with one edge on each line."""

import math
import re
from array import array
from pathlib import Path
from typing import TextIO

import numpy as np

from verify.base.errors import InputError
from verify.base.numbers import Array
from verify.mdp.build import Episodes, from_columns
from verify.mdp.core import MDP
from verify.mdp.io.asides import ABSENT, adds_up, is_filled, may_be_units
from verify.mdp.io.header import COLUMNS, Header, find_header
from verify.mdp.io.numerals import Numerals, reads_two_ways, signed
from verify.mdp.io.rows import edge_rows, with_row_names
from verify.mdp.io.spelling import check_actions, check_spelling
from verify.mdp.labels import Labels, meaning, some
from verify.mdp.limits import MAX_EDGES, MAX_STATES, check_size
from verify.mdp.start import Start

USUAL_ENCODINGS = "Excel's files need --encoding cp1252 or --encoding utf-16"
PERCENT = re.compile("%|per ?cent|pct", re.IGNORECASE)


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
            (x, a, y, p, r), lines, states, actions, notes = _read_edges(file, header)
    except UnicodeError:
        raise InputError(
            f"this is not {encoding or 'UTF-8'} text, so name its encoding: {USUAL_ENCODINGS}"
        ) from None
    (state_labels, state_rank), (action_labels, action_rank) = states.merged(), actions.merged()
    x, a, y = state_rank[x], action_rank[a], state_rank[y]
    check_spelling(state_labels, x, y, lines)
    check_actions(action_labels, x, a, p, lines)
    return from_columns(
        (x, a, y, p, r),
        _plainly(state_labels),
        _plainly(action_labels),
        name=path.name,
        start=start,
        episodes=episodes,
        notes=[*header.notes, *notes],
        lines=lines,
    )


def _check_length(path: Path) -> None:
    """Counting lines is far quicker than reading them."""
    with path.open("rb") as file:
        lines = sum(block.count(b"\n") for block in iter(lambda: file.read(2**20), b""))
    check_size(edges=lines - 1)


def _read_edges(file: TextIO, header: Header) -> tuple[list[Array], Array, Labels, Labels, list[str]]:
    """The five columns, each edge's line, the states' and the actions' labels, and notes on other rows."""
    states, actions = Labels(), Labels()
    indices, numbers, numerals = array("q"), array("d"), Numerals()
    undecided: list[tuple[int, int, str]] = []
    totals: list[int] = []
    sums, notes = [0.0, 0.0], []
    units_line, units = 0, [""] * len(COLUMNS)

    def number(text: str, column: str, line: int) -> float:
        try:
            return numerals.read(text)
        except ValueError:
            why = f"{text!r:.40} is not a number" if text else "is empty"
            raise InputError(f"line {line}: the {column} {why}") from None

    for line, edge in edge_rows(file, header, totals):
        state, action, successor, probability, reward = edge
        if not (numbers or units_line) and may_be_units(edge):
            units_line, units = line, edge
            continue
        if state not in states and adds_up(edge, sums):
            totals.append(line)
            continue
        if not (action or successor):
            raise InputError(
                f"line {line} has no action and no next_state, so it is no edge: if it holds totals, "
                "units or a remark, delete it"
            )
        if not (state and action and successor):
            raise InputError(f"line {line}: the {COLUMNS[edge.index('')]} is empty")
        indices.extend((states.add(state), actions.add(action), states.add(successor), line))
        absent = probability.lower() in ABSENT  # the builder refuses these, with the pair's sum
        numbers.append(math.nan if absent else number(probability, "probability", line))
        numbers.append(number(reward, "reward", line))
        sums = [sums[0] + numbers[-2], sums[1] + numbers[-1]]
        if reads_two_ways(reward := signed(reward)):
            undecided.append((len(numbers) - 1, line, reward))
        if len(states) > 2 * MAX_STATES or len(numbers) > 2 * MAX_EDGES:  # a state may be both 7 and 7.0
            check_size(states=len(states), edges=len(numbers) // 2)
    for place, line, text in undecided:
        if (value := numerals.settle(text, "." if header.delimiter == "," and "." in text else None)) is None:
            whole = re.sub("[.,]", "", text)
            raise InputError(f"line {line}: the reward {text} is ambiguous: write {whole} or {text}0")
        numbers[place] = value
    *labels, lines = np.asarray(indices).reshape(-1, 4).T
    p, r = np.asarray(numbers).reshape(-1, 2).T
    if units_line:
        if units[0] in states or units[2] in states or not numbers:  # It is a faulty edge after all.
            number(units[3], "probability", units_line)
            number(units[4], "reward", units_line)
        notes.append(
            f"Line {units_line} is taken for the columns' units: {some([*filter(is_filled, units)])}."
        )
    if PERCENT.search(f"{header.cells[header.places[3]]} {units[3]}") and (p > 1.5).any():
        p = p / 100
        notes.append("The probabilities are read as percentages.")
    if totals:
        more = f", as are {len(totals) - 1:,} more" if totals[1:] else ""
        notes.append(f"Line {totals[0]} is taken for totals and skipped{more}.")
    return [*labels, p, r], lines, states, actions, notes


def _plainly(labels: list[str]) -> list[str]:
    """With 7.0 as 7, if all the labels are whole numbers."""
    numbers = list(map(meaning, labels))
    return list(map(str, numbers)) if all(isinstance(number, int) for number in numbers) else labels
