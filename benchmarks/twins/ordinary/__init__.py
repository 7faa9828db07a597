"""Twins written in everyday Python, NumPy and SciPy, with no care taken over floating point."""
