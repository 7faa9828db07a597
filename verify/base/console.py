"""Results go to stdout, and notes to stderr. Users' text is never read as markup."""

import codecs
import io
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from verify.base.text import printable

SIGNS = {
    "≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "−": "-", "–": "-", "·": "*", "×": "*", "÷": "/", "∞": "inf",
    "→": "->", "←": "<-", "√": "sqrt", "±": "+/-", "²": "^2", "³": "^3", "“": '"', "”": '"', "’": "'",
    "′": "'", "″": "''",
}  # fmt: skip


def spell_out_missing_signs() -> None:
    """From now on, a character that the terminal's encoding lacks is written another way: γ as gamma."""
    codecs.register_error("spell-out", _spelled_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell-out")


def _spelled_out(error: Any) -> tuple[str, int]:
    sign = error.object[error.start]
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(sign, ""))
    name = greek and (greek[2].lower() if greek[1] == "SMALL" else greek[2].title())
    text = SIGNS.get(sign) or name or unicodedata.normalize("NFKC", sign)
    return text.encode("ascii", "backslashreplace").decode(), error.start + 1


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], left: int = 1) -> None:
    """The first ``left`` columns are text and the rest are numbers. A cell may be a Rich ``Text``."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for i, title in enumerate(header):
        table.add_column(Text(printable(title)), justify="left" if i < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(printable(str(cell))) for cell in row))
    Console().print(table)
