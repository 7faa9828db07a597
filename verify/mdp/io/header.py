"""Find the header of a CSV file, as people and spreadsheets save one."""

import csv
import re
from itertools import islice
from typing import NamedTuple, TextIO

from verify.base.errors import InputError

COLUMNS = ("state", "action", "next_state", "probability", "reward")
NAMES = {  # in lower case, letters alone
    **{column.replace("_", ""): column for column in COLUMNS},
    **{"idstatefrom": "state", "idaction": "action", "idstateto": "next_state", "prob": "probability"},
}
SHORT_NAMES = {  # each counts only if the header has no full name for its column
    **{"s": "state", "from": "state", "a": "action", "p": "probability", "r": "reward"},
    **dict.fromkeys(["sp", "s'", "s’", "s′", "s2", "sprime", "snext", "nexts", "next", "to"], "next_state"),
}
# Other columns are ignored, unless their names suggest that they change the MDP.
MODEL = re.compile("outcome|model")
MEANINGFUL = re.compile(
    "done|terminal|terminat|truncat|absorb|final|discount|gamma|cost|weight|start|initial"
)
DELIMITERS = ",;\t| "
TITLE_LINES = 100  # the header must come within these


class Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]
    places: list[int]  # of the five columns
    models: list[int]  # the places that number the models, of which there may be only one
    blank: list[int]  # the places with no name, where no value may stand
    notes: list[str]
    row_names: bool = False  # each row starts with a cell that the header has no place for


def find_header(file: TextIO) -> Header:
    """The first line that names the five columns, under any title. A NUL raises UnicodeError."""
    above: list[str] = []
    nearest: tuple[int, list[str]] = 0, list(COLUMNS)
    for line, text in enumerate(islice(file, TITLE_LINES), 1):
        if "\0" in text:
            raise UnicodeError
        text = text.lstrip("\ufeff")
        for delimiter in DELIMITERS:
            cells = split(text.lstrip("#"), delimiter)
            missing = [column for column in COLUMNS if column not in columns_of(cells)]
            is_prose = delimiter == " " and text[:1] != '"' and len(list(filter(None, cells))) > len(COLUMNS)
            if not (missing or is_prose):
                header = _header(line, delimiter, cells)
                _check_title(above, header)
                return header
            if 0 < len(missing) < min(4, len(nearest[1])):
                nearest = line, missing
        above.append(text)
    if not "".join(above).strip():
        raise InputError("the file is empty")
    line, missing = nearest
    problem = f"line {line}: the header lacks {', '.join(missing)}" if line else "there is no header"
    raise InputError(f"{problem}; the columns must be named {', '.join(COLUMNS)}")


def columns_of(cells: list[str]) -> list[str | None]:
    """The column that each cell names, if any."""
    full = [NAMES.get(_letters(cell)) for cell in cells]
    short = [SHORT_NAMES.get(re.sub(r"[\s_.]", "", cell.casefold())) for cell in cells]
    return [name or (None if other in full else other) for name, other in zip(full, short, strict=True)]


def is_edge(cells: list[str], header: Header) -> bool:
    numbers = [cells[place] for place in header.places[3:] if place < len(cells)]
    return len(numbers) == 2 and any(re.match(r"#?\s*[-+−]?[.,]?\d", cell) for cell in numbers)


def _header(line: int, delimiter: str, cells: list[str]) -> Header:
    columns = columns_of(cells)
    for cell, column in zip(cells, columns, strict=True):
        if MEANINGFUL.search(_letters(cell)):
            raise InputError(f"the column {cell!r:.40} is not supported: say it with edges, and drop it")
        if column and columns.count(column) > 1:
            raise InputError(f"line {line}: two columns hold the {column}")
    models = [place for place, cell in enumerate(cells) if MODEL.search(_letters(cell))]
    blank = [place for place, cell in enumerate(cells) if place and not cell]  # the first may number the rows
    ignored = [cell for cell, column in zip(cells, columns, strict=True) if cell and not column]
    notes = [f"The column {cell!r:.40} is ignored." for cell in ignored]
    return Header(line, delimiter, cells, list(map(columns.index, COLUMNS)), models, blank, notes)


def _check_title(above: list[str], header: Header) -> None:
    for line, text in enumerate(above, 1):
        if not text.startswith("#") and is_edge(split(text, header.delimiter), header):
            raise InputError(f"line {line} holds an edge, but the header comes later, on line {header.line}")


def split(text: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([text[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _letters(cell: str) -> str:
    return re.sub(r"[\W\d_]", "", cell.casefold())
