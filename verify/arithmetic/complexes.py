"""A complex number with checked parts, which is what an eigenvalue may be."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from verify.arithmetic.functions import hypot
from verify.arithmetic.numbers import SCALARS, number
from verify.base.numbers import Operand


@dataclass(frozen=True, eq=False)
class Complex:
    """They are ordered as NumPy's are: by their real parts, and then by their imaginary ones."""

    real: Operand
    imag: Operand

    def __abs__(self) -> Operand:
        return hypot(self.real, self.imag)

    def conjugate(self) -> Complex:
        return Complex(self.real, -self.imag)

    def __neg__(self) -> Complex:
        return Complex(-self.real, -self.imag)

    def __add__(self, other: Any) -> Any:
        return Complex(self.real + z.real, self.imag + z.imag) if (z := _complex(other)) else NotImplemented

    def __mul__(self, other: Any) -> Any:
        if not (z := _complex(other)):
            return NotImplemented
        return Complex(self.real * z.real - self.imag * z.imag, self.real * z.imag + self.imag * z.real)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __eq__(self, other: Any) -> Any:
        return (self.real, self.imag) == (z.real, z.imag) if (z := _complex(other)) else NotImplemented

    def __lt__(self, other: Any) -> Any:
        return (self.real, self.imag) < (z.real, z.imag) if (z := _complex(other)) else NotImplemented


def _complex(x: Any) -> Complex | None:
    return x if isinstance(x, Complex) else Complex(number(x), 0) if isinstance(x, SCALARS) else None
