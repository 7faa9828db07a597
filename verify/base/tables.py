"""A small table as text, HTML or CSV. Users' text stays text in each."""

import csv
import html
import io
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from verify.base.files import utf8
from verify.base.ownership import write_owned
from verify.base.text import printable


@dataclass(frozen=True)
class Table:
    """Columns of text by their headings, and notes to go below them."""

    columns: dict[str, list[str]]
    notes: list[str]

    def text(self) -> str:
        columns = [
            [name, *(printable(cell).replace("\n", r"\n") for cell in cells)]
            for name, cells in self.columns.items()
        ]
        padded = [[cell.ljust(max(map(len, column))) for cell in column] for column in columns]
        lines = ["  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]
        return "\n".join([*lines, "", *map(printable, self.notes)])

    def html(self) -> str:
        def tagged(tag: str, cells: Any) -> str:
            return "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells)

        body = "".join(
            f"<tr>{tagged('td', cells)}</tr>" for cells in zip(*self.columns.values(), strict=True)
        )
        table = f"<table><tr>{tagged('th', self.columns)}</tr>{body}</table>{tagged('p', self.notes)}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}</div>'


def html_table(caption: str, rows: Iterable[Sequence[Any]]) -> str:
    cells = ("".join(f"<td>{_escaped(cell)}</td>" for cell in row) for row in rows)
    return (
        f"<table><caption>{_escaped(caption)}</caption>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"
    )


def _escaped(cell: Any) -> str:
    return html.escape(printable(str(cell)))


def number(x: float | None, digits: int = 4) -> str:
    if x is None:
        return "–"
    mantissa, _, exponent = f"{x:.{digits - 1}e}".partition("e")
    if not exponent or -4 < int(exponent) < 4:
        return f"{float(f'{x:.{digits}g}'):g}"
    return f"{mantissa}e{int(exponent)}"


def estimate(mean: float | None, upper: float | None) -> str:
    """A mean, and how far above it its interval ends."""
    if mean is None or upper is None or math.isinf(upper):
        return number(mean)
    return f"{number(mean)} ± {number(upper - mean, 2)}"


def write_csv(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(
        [list(rows[0]), *(map(_inert, row.values()) for row in rows)]
    )
    write_owned(path.parent, {path.name: utf8(out.getvalue())})


def _inert(value: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, str):
        is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
        return f"'{printable(value)}" if is_formula else printable(value)
    return value
