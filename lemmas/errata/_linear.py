"""Linear algebra in either arithmetic."""

from typing import Any

from flint import fmpz_mat

from verify import Array


def rank(rows: Any) -> int:
    """Of whole numbers."""
    return fmpz_mat([list(map(int, row)) for row in rows]).rank()


def positive_pivots(A: Array) -> int:
    """A symmetric matrix is positive definite just if all of its pivots are. In floats a tiny one is not."""
    floor, count = 0 if A.dtype == object else 1e-13 * abs(A).max(), 0
    while len(A) and A[0, 0] > floor:
        A, count = A[1:, 1:] - A[1:, :1] * A[:1, 1:] / A[0, 0], count + 1
    return count
