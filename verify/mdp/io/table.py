"""Find the header and the edges' cells in a CSV file, as people and spreadsheets save one."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, TextIO
from unicodedata import normalize

from verify.base.errors import InputError

COLUMNS = ("state", "action", "next_state", "probability", "reward")
NAMES = {  # in lower case, letters alone
    **{column.replace("_", ""): column for column in COLUMNS},
    **{"idstatefrom": "state", "idaction": "action", "idstateto": "next_state", "prob": "probability"},
}
# Other columns are ignored, unless their names suggest that they change the MDP.
SEVERAL_MODELS = re.compile("outcome|model")
MEANINGFUL = re.compile(
    "done|terminal|terminat|truncat|absorb|final|discount|gamma|cost|weight|start|initial"
)
DELIMITERS = ",;\t| "
NOT_TEXT = "this is not UTF-8 text: save it as CSV in UTF-8"
TITLE_LINES = 100  # the header must come within these


class Header(NamedTuple):
    line: int
    delimiter: str
    width: int
    places: list[int]  # of the five columns
    blank: list[int]  # the places with no name, where no value may stand
    ignored: list[str]


def find_header(file: TextIO) -> Header:
    """The first line that names the five columns, under any title."""
    above: list[str] = []
    nearest: tuple[int, list[str]] = 0, list(COLUMNS)
    for line, text in enumerate(islice(file, TITLE_LINES), 1):
        if "\0" in text:
            raise InputError(NOT_TEXT)
        for delimiter in DELIMITERS:
            cells = _split(text.lstrip("\ufeff#"), delimiter)
            missing = [column for column in COLUMNS if column not in (NAMES.get(_name(c)) for c in cells)]
            if not missing and (delimiter != " " or len(list(filter(None, cells))) == len(COLUMNS)):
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


def edge_rows(file: TextIO, header: Header) -> Iterator[tuple[int, list[str]]]:
    """The line and the five cells of each edge."""
    reader = csv.reader(file, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    width, needed, end = header.width, max(header.places) + 1, header.line
    try:
        for raw in reader:
            line, end = end + 1, header.line + reader.line_num
            cells = [cell.strip() for cell in raw]
            if not any(cells) or (cells[0].startswith("#") and not _is_edge(cells, header)):
                continue
            if any(cells[width:]) or any(cells[place] for place in header.blank if place < len(cells)):
                hint = " (if a comma is decimal, write a point)" if header.delimiter == "," else ""
                raise InputError(f"line {line} has a value in a column that the header does not name{hint}")
            if len(cells) < needed:
                raise InputError(f"line {line} has {len(cells)} of the {needed} columns: {raw[0]!r:.40}")
            edge = [normalize("NFC", cells[place]) for place in header.places]
            if edge[3][:1].isdigit() or tuple(NAMES.get(_name(cell)) for cell in edge) != COLUMNS:
                yield line, edge  # else it is the header again
    except csv.Error as error:
        raise InputError(f"line {end + 1} is not valid CSV; check its quotation marks ({error})") from None


def _header(line: int, delimiter: str, cells: list[str]) -> Header:
    places: dict[str, int] = {}
    for place, cell in enumerate(cells):
        name = _name(cell)
        if SEVERAL_MODELS.search(name):
            raise InputError(f"the column {cell!r:.40} tells several models apart: keep one, and drop it")
        if MEANINGFUL.search(name):
            raise InputError(f"the column {cell!r:.40} is not supported: say it with edges, and drop it")
        if NAMES.get(name) in places:
            raise InputError(f"line {line}: two columns hold the {NAMES[name]}")
        if name in NAMES:
            places[NAMES[name]] = place
    blank = [place for place, cell in enumerate(cells) if place and not cell]  # the first may number the rows
    ignored = [cell for cell in cells if cell and _name(cell) not in NAMES]
    return Header(line, delimiter, len(cells), [places[column] for column in COLUMNS], blank, ignored)


def _check_title(above: list[str], header: Header) -> None:
    for line, text in enumerate(above, 1):
        if not text.startswith("#") and _is_edge(_split(text, header.delimiter), header):
            raise InputError(f"line {line} holds an edge, but the header comes later, on line {header.line}")


def _is_edge(cells: list[str], header: Header) -> bool:
    numbers = [cells[place] for place in header.places[3:] if place < len(cells)]
    return len(numbers) == 2 and any(re.match(r"#?\s*[-+−]?[.,]?\d", cell) for cell in numbers)


def _split(text: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([text[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _name(cell: str) -> str:
    return re.sub(r"[\W\d_]", "", cell.casefold())
