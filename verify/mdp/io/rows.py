"""The edges' cells in the rows below a CSV file's header."""

import csv
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import TextIO
from unicodedata import normalize

from verify.base.errors import InputError
from verify.mdp.io.asides import is_fence, is_rule, says_total
from verify.mdp.io.header import COLUMNS, Header, columns_of, is_edge, split
from verify.mdp.labels import meaning


def with_row_names(file: TextIO, header: Header) -> Header:
    """R's ``write.table`` starts each row with a name of its own, and leaves that column out of the header.

    Decimal commas between commas give extra cells too, so there the first name must be quoted, or be 1.
    """
    first = next((text for text in _below(file, header) if text.strip()), "")
    if header.delimiter == "," and not first.startswith(('"', "1,")):
        return header
    names: set[str] = set()
    for _, cells in _rows(file, header):
        if len(cells) != len(header.cells) + 1 or not cells[-1] or cells[0] in names:
            return header
        names.add(cells[0])
    note = "Each row has one cell more than the header, so its first is taken for the row's name."
    return header._replace(row_names=True, notes=[*header.notes, note])


def edge_rows(file: TextIO, header: Header, totals: list[int]) -> Iterator[tuple[int, list[str]]]:
    """The line and the five cells of each edge. The lines that say Total go to ``totals``."""
    width, needed = len(header.cells), max(header.places) + 1
    models: dict[int, Hashable] = {}
    for line, cells in _rows(file, header):
        cells = cells[header.row_names :]
        edge = [normalize("NFC", cells[place]) if place < len(cells) else "" for place in header.places]
        if says_total(cells, edge[:3]):
            totals.append(line)
            continue
        if any(cells[width:]) or any(cells[place] for place in header.blank if place < len(cells)):
            hint = " (if a comma is decimal, write a point)" if header.delimiter == "," else ""
            raise InputError(f"line {line} has a value in a column that the header does not name{hint}")
        if len(cells) < needed:
            raise InputError(f"line {line} has {len(cells)} of the {needed} columns: {cells[0]!r:.40}")
        if not edge[3][:1].isdigit() and tuple(columns_of(edge)) == COLUMNS:
            continue  # This is the header again.
        for place in header.models:
            model = meaning(cells[place] if place < len(cells) else "")
            if models.setdefault(place, model) != model:
                raise InputError(
                    f"line {line}: the column {header.cells[place]!r:.40} tells several models apart: "
                    "keep the rows of one"
                )
        yield line, edge


def _rows(file: TextIO, header: Header) -> Iterator[tuple[int, list[str]]]:
    """The line and the cells of each row that is not empty, a comment or a rule, up to a closing fence."""
    lines = _below(file, header)
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    end = header.line
    try:
        for raw in reader:
            line, end = end + 1, header.line + reader.line_num
            cells = [cell.strip() for cell in raw]
            if cells and cells[0][:1].isalnum():  # Nearly every row begins so.
                yield line, cells
            elif is_rule(cells):
                continue
            elif is_fence(cells):
                _check_postscript(lines, line, header)
            elif not cells[0].startswith("#") or is_edge(cells, header):
                yield line, cells
    except csv.Error as error:
        raise InputError(f"line {end + 1} is not valid CSV; check its quotation marks ({error})") from None


def _check_postscript(lines: Iterator[str], fence: int, header: Header) -> None:
    for line, text in enumerate(lines, fence + 1):
        if is_edge(split(text, header.delimiter), header):
            raise InputError(f"line {line} holds an edge, but the fence on line {fence} ends the table")


def _below(file: TextIO, header: Header) -> Iterator[str]:
    file.seek(0)
    return islice(file, header.line, None)
