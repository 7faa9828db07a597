"""From the text that names an agent to its class and options."""

import inspect
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache, partial
from numbers import Real
from typing import Any, TypeAlias, Unpack

import numpy as np

from verify.agents.agent import Agent
from verify.agents.purity import impurity
from verify.agents.setting import Parameters, Setting, configure, require_floats_to_suffice
from verify.agents.stepwise import ArrayAgent, RandomAgent, StepAgent
from verify.arithmetic.arithmetics import CHECKED
from verify.arithmetic.judgement import Judgement
from verify.base.errors import AgentError, InputError
from verify.base.last_words import working_on
from verify.base.numbers import Number, to_float
from verify.base.user_code import cause, load_module
from verify.base.watchdog import Hung, watchdog
from verify.base.work import free_of_charge
from verify.claims.built_in import built_in_paper, is_built_in, paper_modules, unambiguous
from verify.claims.paper import Paper
from verify.mdp.core import MDP
from verify.mdp.options import parse_options

AgentSpec: TypeAlias = str | type[Agent] | type[ArrayAgent]

WITH_OPTIONS = re.compile(r"(.*)(:[^:]*=[^:]*)")

_signature = lru_cache(inspect.signature)


@dataclass(frozen=True, eq=False)
class AgentKind:
    """An agent's class with its options, as one paper runs it. Calling it makes an agent."""

    name: str  # a short name such as "rmax", or else the class's name; then any options. Never a path
    cls: Any  # a subclass of ``Agent`` or of ``ArrayAgent``
    options: dict[str, Any]
    paper: Paper
    fault: str = ""  # why it must not be run again

    def __call__(self, setting: Any, rng: Any = None) -> Any:
        """``rng`` is what a ``RandomAgent`` draws from."""
        if self.fault:
            raise AgentError(self.name, self.fault)
        convert = setting.arithmetic.parameter
        options = {key: convert(x) if isinstance(x, float) else x for key, x in self.options.items()}
        return self.cls(setting, rng, **options) if self.draws else self.cls(setting, **options)

    @property
    def draws(self) -> bool:
        return issubclass(self.cls, RandomAgent)

    @contextmanager
    def answerable(self) -> Iterator[None]:
        """If the agent hangs, exits or raises in the block, an ``AgentError`` names it."""
        try:
            with working_on(f"the agent {self.name}"), watchdog():
                yield
        except Hung as error:
            raise AgentError(self.name, f"was stopped: {error}") from error
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise AgentError(self.name, f"raised{cause(error)}") from error

    def sample_size(self, s: Setting) -> int:
        """What the agent's formula gives, rounded up. It is checked, so that both arithmetics have one m."""
        return free_of_charge(self._checked_sample_size, s) if issubclass(self.cls, Agent) else 1

    def _checked_sample_size(self, s: Setting) -> int:
        with CHECKED.following(self.cls.sample_size, judgement=Judgement()):
            m = self.cls.sample_size(s)
            number: Number = m.item() if isinstance(m, np.ndarray | np.generic) and m.size == 1 else m
            is_number = isinstance(number, Real | Decimal)
            if not (is_number and number == number and abs(number) < math.inf):
                raise AgentError(self.name, f"has a sample_size of {m!r:.40}, which is not a finite number")
            if number < 0 and s.epsilon < s.vmax:  # From ε = Vmax up any m will do.
                raise AgentError(self.name, f"has a sample_size of {to_float(number):g}, which is below 0")
            return math.ceil(number)

    def configure(self, mdp: MDP, **parameters: Unpack[Parameters]) -> Setting:
        """The setting for a run."""
        setting = configure(mdp, self.sample_size, self.paper, **parameters)
        require_floats_to_suffice(setting)
        return setting


def load_agent(spec: AgentSpec | AgentKind | None, paper: Paper | None = None) -> AgentKind:
    """A class, a short name such as ``rmax``, or ``my_paper.py:MyAgent``. Text may end in ``:key=value,…``.

    None is the paper's own agent.
    """
    if isinstance(spec, AgentKind):
        return spec if paper in (None, spec.paper) else replace(spec, paper=paper)
    paper = paper or built_in_paper()
    if (spec := spec or paper.agent) is None:
        raise InputError(f"no agent is declared: name one with --agent{paper.advice}")
    if not isinstance(spec, str):
        cls = _checked(spec, getattr(spec, "__name__", repr(spec)))
        return AgentKind(_name(cls, paper), cls, {}, paper)
    where, suffix = split_options(spec)
    cls = _find(where, paper)
    if issubclass(cls, Agent) and is_built_in(cls) and is_built_in(cls.sample_size):
        return _kind(cls, where, suffix, paper, cls.sample_size)
    return _kind.__wrapped__(cls, where, suffix, paper)


@lru_cache(maxsize=16)
def _kind(cls: Any, where: str, suffix: str, paper: Paper, _formula: Any = None) -> AgentKind:
    """Settings are remembered by kind. So one is reused only while its formula for m cannot have changed."""
    options = parse_options(suffix[1:])
    try:
        _signature(partial(cls.start, None) if issubclass(cls, ArrayAgent) else cls).bind(None, **options)
    except TypeError as error:
        raise InputError(f"the agent {where} {error}") from None
    return AgentKind(_name(cls, paper) + suffix, cls, options, paper)


def split_options(spec: str) -> tuple[str, str]:
    """The agent, and its options with their colon or else ""."""
    match = WITH_OPTIONS.fullmatch(spec)
    return (match[1], match[2]) if match else (spec, "")


def has_short_name(spec: str, paper: Paper) -> bool:
    """Whether this spec can be loaded without importing any new code of the user's."""
    return split_options(spec)[0] in (*paper.agents, *built_in())


@cache
def built_in() -> dict[str, Any]:
    """The agents of the built-in papers, whose short names mean the same in every paper."""
    return {name: cls for paper in paper_modules() for name, cls in built_in_paper(paper).agents.items()}


def _find(where: str, paper: Paper) -> Any:
    if where in paper.agents:
        return _checked(paper.agents[where], where)
    if where in built_in():
        return built_in()[where]
    source, colon, name = where.rpartition(":")
    if not colon:
        names = ", ".join(dict.fromkeys([*paper.agents, *sorted(built_in())]))
        raise InputError(f"unknown agent {where!r}: give FILE.py:CLASS or one of {names}")
    with watchdog():
        module = load_module(unambiguous(source))
    if not hasattr(module, name):
        raise InputError(f"{source} has no class {name}")
    return _checked(getattr(module, name), where)


def _checked(cls: Any, where: str) -> Any:
    if not (isinstance(cls, type) and issubclass(cls, Agent | ArrayAgent)):
        raise InputError(f"{where} is not a subclass of verify.Agent, StepAgent or DoublingAgent")
    if inspect.isabstract(cls):
        raise InputError(f"the agent {where} must define {' and '.join(sorted(cls.__abstractmethods__))}")
    told = cls.takes_stage() + cls.takes_state()
    if issubclass(cls, Agent):
        if not _takes(cls.sample_size, 1):
            raise InputError(f"the agent {where} must define sample_size(s) as a @staticmethod")
    elif not issubclass(cls, StepAgent):
        if not cls.takes_stage():
            raise InputError(f"the agent {where} must define act(self, h, x)")
    elif not (_takes(cls.act, 1 + told) and _takes(cls.update, 3 + told + cls.takes_state())):
        raise InputError(
            f"the agent {where} must define act(self, h, x) and update(self, h, x, a, r, y) or, if it is "
            "discounted, both with no h. For a bandit they are act(self) and update(self, a, r)"
        )
    if issubclass(cls, ArrayAgent) and (fault := impurity(cls)):
        raise InputError(f"the agent {where} {fault}")
    return cls


def _takes(function: Any, count: int) -> bool:
    try:
        _signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def _name(cls: type, paper: Paper) -> str:
    named = {**paper.agents, **(built_in() if is_built_in(cls) else {})}
    names = [name for name, other in named.items() if other is cls]
    return names[0] if names else cls.__name__
