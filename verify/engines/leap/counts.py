"""Whole numbers that stay exact up to 2**104 in compiled code.

A count is a complex number: its real part is the nearest float, and its imaginary part is the remainder.
So ``.real`` serves for estimates and has the exact sign, and ``==`` and negation are exact.
"""

from typing import TypeAlias

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.compiling import kernel

Count: TypeAlias = complex


@kernel
def add(a: Count, b: Count) -> Count:
    rounded = a.real + b.real
    part = rounded - a.real
    rest = (a.real - (rounded - part)) + (b.real - part) + a.imag + b.imag
    nearest = rounded + rest
    return complex(nearest, rest - (nearest - rounded))


@kernel
def less(a: Count, b: Count) -> bool:
    return a.real < b.real or (a.real == b.real and a.imag < b.imag)


@kernel
def total(counts: Array) -> Count:
    result = 0j
    for count in counts:
        result = add(result, count)
    return result


@kernel
def remainder(a: Count, m: Count) -> Count:
    """a modulo m, by long division in base 2."""
    multiple = m
    while less(multiple, a):
        multiple *= 2
    while not less(a, m):
        if not less(a, multiple):
            a = add(a, -multiple)
        multiple *= 0.5
    return a


def to_count(n: int) -> Count:
    nearest = float(n)
    return nearest + 1j * (int(n) - int(nearest))


def to_integers(counts: Array, total: float) -> Array:
    """To int64 if ``total``, which is about their sum, is below 2**61, and otherwise to Python integers."""
    if total < 2**52:
        return counts.real.astype(np.int64)
    if total < 2**61:
        return counts.real.astype(np.int64) + counts.imag.astype(np.int64)
    return np.array([int(count.real) + int(count.imag) for count in counts.tolist()], dtype=object)
