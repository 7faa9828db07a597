"""A run's parameters, checked and completed."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

import numpy as np

from verify.arithmetic.arithmetics import Arithmetic
from verify.base.caching import cached_property
from verify.base.errors import InputError
from verify.base.numbers import Number, rational
from verify.base.options import between, one_of, whole
from verify.claims.paper import HasConstants, Paper
from verify.mdp.core import MDP
from verify.planning import path_bound, solve

TIES = ("first", "last", "random")
MAX_M = 10**30


class Parameters(TypedDict, total=False):
    """The keywords that ``run``, ``audit`` and ``example`` share. None means the default."""

    gamma: Number | None  # 0.95
    epsilon: Number | None  # Vmax/200
    delta: Number | None  # 0.1
    vmax: Number | Literal["tight"] | None  # Rmax/(1−γ); "tight" is the least bound on every path's return
    m: int | None  # the agent's own formula
    ties: str | None  # "first", "last" or "random"
    learn_rewards: bool | None  # the agent sees the rewards paid, and not their means
    reading: str | None  # the name of one of the paper's readings, to be taken the other way


@dataclass(frozen=True)
class Setting(HasConstants):
    """All that an agent is told. Its numbers are floats, or fractions in an exact run."""

    N: int
    K: int
    gamma: Number
    epsilon: Number
    delta: Number
    vmax: Number
    rmax: Number
    m: int  # the size of a batch
    theory_m: int  # what the agent's own formula gives; m differs only when set by hand
    ties: str
    learn_rewards: bool
    reading: str | None
    bound: Literal["standard", "tight", "values-only"]  # Vmax bounds Rmax/(1−γ), every return, or only V*
    paper: Paper = field(compare=False, repr=False)

    @cached_property
    def tolerance(self) -> Number:
        """Two values this close are tied: a few roundings of the planner, or 0 in an exact run."""
        return self.arithmetic.allowance(2.0**-47) * self.vmax / (1 - self.gamma)

    @property
    def regime(self) -> str:
        """The first of its paper's regimes that applies, or else what Vmax bounds."""
        return next((name for name, r in self.paper.regimes.items() if r.applies(self)), self.bound)


NUMBERS = ("gamma", "epsilon", "delta", "vmax", "rmax")


def configure(
    mdp: MDP,
    sample_size: Callable[[Setting], Number],
    paper: Paper,
    declared_rmax: Number | None = None,
    /,
    **given: Unpack[Parameters],
) -> Setting:
    """The setting, in the MDP's arithmetic. Defaults and m are worked out in fractions either way.

    Rmax is the largest reward, unless a claim or else its paper has declared a larger one.
    """
    check_names(given)
    mdp.require_no_stages()
    if mdp.arithmetic.allowance(mdp.shift):
        _require_digits(mdp)
    top = mdp.R
    if given.get("learn_rewards"):
        top = np.maximum.reduceat(mdp.reward, mdp.P.offsets[:-1]).reshape(top.shape)
    returns = values = None
    if given.get("vmax") is not None:
        gamma = _gamma(given)
        returns, values = path_bound(mdp.P, top, gamma), solve(mdp.P, mdp.R, gamma).V.max()
    rmax = declared_rmax or paper.rmax or 0
    facts = _Facts(mdp.N, mdp.K, mdp.arithmetic, mdp.shift, top.item(top.argmax()), rmax, returns, values)
    can_remember = all(type(x).__hash__ for x in (*facts, *given.values()))
    return Setting(*(_fields if can_remember else _fields.__wrapped__)(facts, sample_size, paper, **given))


class _Facts(NamedTuple):
    """All that a setting takes from its MDP."""

    N: int
    K: int
    arithmetic: Arithmetic
    shift: Number
    top: Number  # the largest reward
    declared_rmax: Number
    returns: Number | None  # the largest return of a path, if a Vmax was given
    values: Number | None  # and the largest V*


def _gamma(given: Parameters) -> Number:
    return between("gamma", given.get("gamma"), Fraction(19, 20), below=1)


@lru_cache(maxsize=16, typed=True)
def _fields(
    mdp: _Facts, sample_size: Callable[[Setting], Number], paper: Paper, /, **given: Unpack[Parameters]
) -> tuple[Any, ...]:
    """Those of the setting. Another seed leaves them as they were, and so do most moves of a search."""
    gamma = _gamma(given)
    delta = between("delta", given.get("delta"), Fraction(1, 10), below=1)
    ties = one_of("ties", given.get("ties") or "first", TIES)
    if (reading := given.get("reading")) and not paper.readings:
        raise InputError(f"no reading is declared, so there is no {reading!r}{paper.advice}")
    reading = reading and one_of("reading", reading, paper.readings)
    learn_rewards = bool(given.get("learn_rewards"))
    values_only = bool(reading and paper.readings[reading].values_only)
    rmax, vmax, bound = _bounds(mdp, gamma, given.get("vmax"), values_only)
    epsilon = between("epsilon", given.get("epsilon"), (vmax or Fraction(1)) / 200)
    if epsilon < vmax / 10**30:
        raise InputError(f"epsilon must be at least 1e-30·Vmax, not {float(epsilon):g}")
    setting = Setting(
        mdp.N, mdp.K, gamma, epsilon, delta, vmax, rmax, 1, 1, ties, learn_rewards, reading, bound, paper
    )
    theory_m = max(1, math.ceil(sample_size(setting))) if vmax else 1
    m = whole("m", given.get("m"), MAX_M) or theory_m
    numbers = map(mdp.arithmetic.parameter, (gamma, epsilon, delta, vmax, rmax))
    return mdp.N, mdp.K, *numbers, m, theory_m, ties, learn_rewards, reading, bound, paper


def too_fine_for_floats(s: Setting, allow_false_ties: bool = False) -> str | None:
    """Why floats cannot run the agent.

    A false tie, repeated for ever, must cost well under ε. At its own m, an agent also works with small
    parts of (1−γ)ε/γ, which ties must not swamp.
    """
    ties_are_cheap = (1 - s.gamma) * min(s.epsilon, s.vmax) >= 4 * s.tolerance
    parts_are_kept = s.m != s.theory_m or (1 - s.gamma) * s.epsilon / s.gamma >= 1500 * s.tolerance
    if (ties_are_cheap or allow_false_ties) and parts_are_kept:
        return None
    where = f"at gamma = {s.gamma}, epsilon = {s.epsilon:g} and Rmax = {s.rmax:g}"
    return f"{where}, a step's share of ε is too near rounding for floats"


def require_floats_to_suffice(s: Setting) -> None:
    if why := too_fine_for_floats(s):
        raise InputError(f"{why}: raise epsilon or lower gamma, or in Python run mdp.exact()")


def _require_digits(mdp: MDP) -> None:
    """Refuse a shift that leaves the other rewards fewer than four digits in floats."""
    paid = mdp.paid
    others = paid[paid > -mdp.shift / 1e6]
    if others.any() and mdp.shift > 1e12 * (largest := abs(others).max()):
        raise InputError(
            f"{mdp.name}: the reward {-mdp.shift:g} is too large: raising every reward by as much erases "
            f"those of size {largest:g}. Bring it closer to them, or leave its action out"
        )


def check_names(given: Parameters) -> None:
    for name in given.keys() - Parameters.__annotations__.keys():
        raise InputError(f"unknown parameter {name!r}: they are {', '.join(Parameters.__annotations__)}")


def _bounds(
    mdp: _Facts, gamma: Number, given: Number | str | None, values_only: bool
) -> tuple[Number, Number, Any]:
    """Rmax, Vmax, and what Vmax bounds."""
    rmax = max(rational(mdp.top), rational(mdp.declared_rmax))
    standard = rmax / (1 - gamma)
    if given is None:
        return rmax, standard, "standard"
    returns, values = rational(mdp.returns), rational(mdp.values)
    vmax = (values if values_only else returns) if given == "tight" else between("vmax", given, standard)
    rounding = 1 - rational(mdp.arithmetic.allowance(1e-12))
    if vmax >= standard * rounding:
        return rmax, max(vmax, standard), "standard"
    if vmax < values * rounding:
        shifted = f" once every reward is raised by {float(mdp.shift):g}" if mdp.shift else ""
        raise InputError(f"vmax = {float(vmax):g} is below the largest V*, {float(values):.15g}{shifted}")
    return rmax, vmax, "tight" if vmax >= returns * rounding else "values-only"
