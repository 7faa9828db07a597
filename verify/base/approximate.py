"""A fraction that stands for an irrational number, such as a logarithm or a root.

Sums of such fractions would grow by hundreds of digits with each term. Since they are rounded already, a
result that has grown long is rounded again, to far more digits than its parts are good to.
"""

from fractions import Fraction
from typing import Any

KEPT_BITS = 1500


class Approximate(Fraction):
    __slots__ = ()


def _shortened(x: Fraction) -> Approximate:
    top, bottom = x.numerator.bit_length(), x.denominator.bit_length()
    if min(top, bottom) > 2 * KEPT_BITS:
        unit = Fraction(2) ** (top - bottom - KEPT_BITS)
        x = round(Fraction(x) / unit) * unit
    return Approximate(x)


def _staying_short(name: str) -> Any:
    def method(*args: Any) -> Any:
        result = getattr(Fraction, name)(*args)
        return _shortened(result) if isinstance(result, Fraction) else result

    return method


for _name in ("add", "radd", "sub", "rsub", "mul", "rmul", "truediv", "rtruediv", "pow", "neg", "abs"):
    setattr(Approximate, f"__{_name}__", _staying_short(f"__{_name}__"))
