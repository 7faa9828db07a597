"""Random expressions, as a user's source and as mpmath works them out."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import mpmath
from mpmath import mpf

BITS = 14_000  # far more than the balls have, even after the worst cancellation that the arguments allow
HEADER = """
import math
from math import inf
import numpy as np
from verify import at_most, claim, exp, log, power, sqrt
"""


class Undefined(Exception):
    pass


class Expression(NamedTuple):
    text: str
    value: Any  # a function from the variables to an mpf


def within(low, high, function, closed=False):
    def checked(x):
        if not (low <= x <= high if closed else low < x < high):
            raise Undefined
        return function(x)

    return checked


def both(name, numpy_name=None):
    return [
        f"math.{name}({{}})",
        f"np.{numpy_name or name}({{}})",
        f"np.{numpy_name or name}(np.array([1, {{}}]))[1]",
    ]


INF, BIG = math.inf, 1e30
UNARY = [
    ([*both("log"), "log({})"], within(0, INF, mpmath.log)),
    (both("log2"), within(0, INF, lambda x: mpmath.log(x, 2))),
    ([*both("log10"), "math.log({}, 10)"], within(0, INF, mpmath.log10)),
    (both("log1p"), within(-1, INF, mpmath.log1p)),
    ([*both("exp"), "exp({})", "math.e ** ({})"], within(-BIG, BIG, mpmath.exp)),
    (both("expm1"), within(-BIG, BIG, mpmath.expm1)),
    ([*both("exp2"), "2 ** ({})"], within(-BIG, BIG, lambda x: 2**x)),
    (
        [*both("sqrt"), "sqrt({})", "({}) ** 0.5", "power({}, 1 / 2)"],
        within(0, INF, mpmath.sqrt, closed=True),
    ),
    (both("cbrt"), lambda x: mpmath.sign(x) * mpmath.cbrt(abs(x))),
    *[
        (both(name), within(-BIG, BIG, getattr(mpmath, name)))
        for name in ("sin", "cos", "tan", "sinh", "cosh")
    ],
    (both("tanh"), within(-BIG, BIG, mpmath.tanh)),
    (both("atan", "arctan"), mpmath.atan),
    (both("asinh", "arcsinh"), mpmath.asinh),
    (both("asin", "arcsin"), within(-1, 1, mpmath.asin, closed=True)),
    (both("acos", "arccos"), within(-1, 1, mpmath.acos, closed=True)),
    (both("atanh", "arctanh"), within(-1, 1, mpmath.atanh)),
    (both("acosh", "arccosh"), within(1, INF, mpmath.acosh, closed=True)),
    (["math.erf({})"], within(-30, 30, mpmath.erf)),
    (["math.erfc({})"], within(-30, 30, mpmath.erfc)),
    (["math.gamma({})"], within(1e5, 1e9, mpmath.gamma)),
    (["math.lgamma({})"], within(1e5, BIG, mpmath.loggamma)),
    (["abs({})", *both("fabs"), "np.abs({})", "np.linalg.norm([{}, 0])"], abs),
    (both("floor"), within(-BIG, BIG, mpmath.floor)),
    (both("ceil"), within(-BIG, BIG, mpmath.ceil)),
    (["round({})", "np.round({})", "np.rint({})"], within(-BIG, BIG, mpmath.nint)),
    (["int({})", *both("trunc")], within(-BIG, BIG, lambda x: mpf(int(x)))),
    (["float({})", "np.float64({})", "np.full(2, {}, dtype=float).mean()"], lambda x: x),
    (["-({})"], lambda x: -x),
    (["({}) ** 2", "np.square({})", "np.linalg.matrix_power(np.array([[{}]]), 2)[0, 0]"], lambda x: x * x),
    (["({}) ** -3"], lambda x: 1 / x**3),
]


def real_power(x, y):
    if x <= 0 or abs(y * mpmath.log(x)) > BIG:
        raise Undefined
    return x**y


def log_add_exp(x, y):
    if max(abs(x), abs(y)) > BIG:
        raise Undefined
    return mpmath.log(mpmath.exp(x) + mpmath.exp(y))


BINARY = [
    (["({}) + ({})", "sum([{}, {}])", "math.fsum([{}, {}])", "np.cumsum([{}, {}])[1]"], lambda x, y: x + y),
    (
        ["({}) - ({})", "np.array([{}, {}]) @ [1, -1]", "np.linalg.det([[{}, {}], [1, 1]])"],
        lambda x, y: x - y,
    ),
    (["({}) * ({})", "np.prod([{}, {}])", "math.prod([{}, {}])"], lambda x, y: x * y),
    (["({}) / ({})", "np.divide({}, {})", "np.linalg.solve([[{1}]], [{0}])[0]"], lambda x, y: x / y),
    (["({}) ** ({})", "math.pow({}, {})", "np.power({}, {})"], real_power),
    (["max({}, {})", "np.maximum({}, {})", "np.linalg.eigvalsh(np.diag([{}, {}]))[1]"], max),
    (["min({}, {})", "np.array([{}, {}]).min()", "np.sort([{}, {}])[0]"], min),
    (["math.hypot({}, {})", "np.hypot({}, {})", "np.linalg.norm([{}, {}])"], mpmath.hypot),
    (["np.logaddexp({}, {})"], log_add_exp),
    (["np.array([{}, {}]).std()"], lambda x, y: abs(x - y) / 2),
    (["np.linspace({}, {}, 4)[1]"], lambda x, y: x + (y - x) / 3),
]
CONSTANTS = {
    "0.1": lambda: mpf(1) / 10, "(1 / 3)": lambda: mpf(1) / 3, "1": lambda: mpf(1), "7": lambda: mpf(7),
    "2.5": lambda: mpf(5) / 2, "1e-30": lambda: mpf(10) ** -30, "1e18": lambda: mpf(10) ** 18,
    "(1 - 1e-20)": lambda: 1 - mpf(10) ** -20, "math.pi": lambda: +mpmath.pi,
    "2**0.5": lambda: mpmath.sqrt(2),
}  # fmt: skip
POINTS = [
    *map(
        Fraction, ["0.3", "-0.7", "1", "0", "2/7", "5", "-12", "700", "-800", "123456.789", "1e15", "1e-15"]
    ),
    *(Fraction(10) ** k for k in (-300, -100, 100, 300)),
    1 - Fraction(1, 10**100),
    1 + Fraction(1, 10**17),
]


def expression(rng, depth):
    """Of the variables x and y."""
    if depth == 0 or rng.random() < 0.1:
        name = rng.choice(["x", "y", rng.choice(list(CONSTANTS))])
        return Expression(f"({name})", lambda at: at[name] if name in at else CONSTANTS[name]())
    arity = rng.choice([1, 1, 2])
    spellings, function = rng.choice(UNARY if arity == 1 else BINARY)
    parts = [expression(rng, depth - 1) for _ in range(arity)]
    text = rng.choice(spellings).format(*(part.text for part in parts))
    return Expression(text, lambda at: function(*(part.value(at) for part in parts)))


def as_mpf(x):
    return mpf(x.numerator) / x.denominator
