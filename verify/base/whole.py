"""A whole number for exact cases, in which ``1 / n`` must be a fraction and not a float."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any


def _staying_whole(operation: Callable[..., Any]) -> Any:
    def method(*args: Any) -> Any:
        result = operation(*args)
        return Whole(result) if isinstance(result, int) else result

    return method


class Whole(int):
    def __truediv__(self, other: Any) -> Any:
        return Fraction(int(self), int(other)) if isinstance(other, int) else int(self) / other

    def __rtruediv__(self, other: Any) -> Any:
        return Fraction(int(other), int(self)) if isinstance(other, int) else other / int(self)

    def __pow__(self, other: Any, modulus: Any = None) -> Any:
        return _power(int(self), other) if isinstance(other, int) else int(self) ** other

    def __rpow__(self, other: Any, modulus: Any = None) -> Any:
        return _power(int(other), self) if isinstance(other, int) else other ** int(self)


def _power(base: int, exponent: int) -> Any:
    return Whole(base ** int(exponent)) if exponent >= 0 else Fraction(base) ** int(exponent)


for _name in ("add", "radd", "sub", "rsub", "mul", "rmul", "floordiv", "rfloordiv", "mod", "neg", "abs"):
    setattr(Whole, f"__{_name}__", _staying_whole(getattr(int, f"__{_name}__")))
