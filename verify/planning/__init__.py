"""Optimal values and policies' values, in floats or, for a kernel of fractions, in checked numbers."""

from verify.planning.stages import backward
from verify.planning.values import Solution, evaluate, path_bound, solve, truncated

__all__ = ["Solution", "backward", "evaluate", "path_bound", "solve", "truncated"]
