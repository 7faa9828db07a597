"""Rates in closed form. Each docstring says why the false one is false."""
