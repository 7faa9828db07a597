"""Whole numbers that stay exact up to 2**104 in compiled code.

A count is a complex number: its real part is the nearest float, and its imaginary part is the remainder.
So ``.real`` serves for estimates and has the exact sign, and ``==`` and negation are exact.
"""

from typing import TypeAlias

import numpy as np

from verify.base.arithmetic import Array
from verify.engines.leap.compiling import entry, kernel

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
    return complex(nearest, int(n) - int(nearest))


def to_counts(integers: Array) -> Array:
    """From int64 or Python integers."""
    if integers.dtype == object:
        return np.array([to_count(n) for n in integers.tolist()], dtype=complex)
    return _from_int64(integers)


def to_integers(counts: Array, wide: bool) -> Array:
    """To Python integers if ``wide``, else to int64."""
    if wide:
        return np.array([int(count.real) + int(count.imag) for count in counts.tolist()], dtype=object)
    return _to_int64(counts)


@entry
def _from_int64(integers: Array) -> Array:
    counts = np.empty(len(integers), np.complex128)
    for i, n in enumerate(integers):
        low = n & 0xFFFF
        counts[i] = add(complex(n - low), complex(low))
    return counts


@entry
def _to_int64(counts: Array) -> Array:
    integers = np.empty(len(counts), np.int64)
    for i, count in enumerate(counts):
        integers[i] = int(count.real) + int(count.imag)
    return integers
