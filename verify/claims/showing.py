"""Values, as a witness prints them."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from verify.base.kernel import Kernel
from verify.base.text import first_few, written

MOST = 24  # lines of one list


def shown(value: Any, digits: int = 12) -> str:
    if isinstance(value, Kernel):
        rows = (f"({x}, {a}) → {shown_row(value.row(x, a))}" for x, a in np.ndindex(value.N, value.K))
        return first_few(rows, 12, "; ")
    if isinstance(value, np.ndarray | list | tuple):
        return f"({first_few((shown(x, digits) for x in value), 24)})"
    if isinstance(value, Real):
        return written(value.item() if isinstance(value, np.generic) else value, digits)
    return str(value)


def assignments(values: Mapping[str, Any], digits: int = 12) -> str:
    return ", ".join(f"{name} = {shown(value, digits)}" for name, value in values.items())


def shown_row(row: dict[int, Any]) -> str:
    return str(*row) if len(row) == 1 else first_few((f"{y} with {written(p)}" for y, p in row.items()), 6)


def some(rows: list[str], count: int) -> list[str]:
    """The first of ``count`` lines, and how many more there are."""
    return rows if count <= MOST + 1 else [*rows[:MOST], f"  … and {count - MOST:,} more"]
