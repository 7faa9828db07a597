"""From the text that names an agent to its class and options."""

import importlib
import inspect
import math
import pkgutil
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache, partial
from numbers import Real
from typing import Any, TypeAlias, Unpack

import numpy as np

from verify.agents import library
from verify.agents.agent import Agent
from verify.agents.purity import change_in_act
from verify.agents.setting import Parameters, Setting, configure, too_fine_for_floats
from verify.agents.stepwise import PlainAgent, StepAgent
from verify.arithmetic.arithmetics import CHECKED
from verify.arithmetic.judgement import Judgement
from verify.base.errors import AgentError, InputError
from verify.base.numbers import Number, to_float
from verify.base.user_code import cause, load_module
from verify.base.watchdog import Hung, watchdog
from verify.base.work import free_of_charge
from verify.claims.built_in import built_in_paper, is_built_in, paper_modules, unambiguous
from verify.claims.paper import Paper
from verify.mdp.core import MDP
from verify.mdp.options import parse_options

AgentSpec: TypeAlias = str | type[Agent] | type[PlainAgent]

WITH_OPTIONS = re.compile(r"(.*)(:[^:]*=[^:]*)")

_signature = lru_cache(inspect.signature)


@dataclass(frozen=True, eq=False)
class AgentKind:
    """An agent's class with its options, as one paper runs it. Calling it makes an agent."""

    name: str  # a short name such as "rmax", or else the class's name; then any options. Never a path
    cls: Any  # a subclass of ``Agent`` or of ``PlainAgent``
    options: dict[str, Any]
    paper: Paper
    fault: str = ""  # why it must not be run again

    def __call__(self, setting: Any) -> Any:
        if self.fault:
            raise AgentError(self.name, self.fault)
        convert = setting.arithmetic.parameter
        options = {key: convert(x) if isinstance(x, float) else x for key, x in self.options.items()}
        return self.cls(setting, **options)

    @property
    def is_plain(self) -> bool:
        """Whether it is a ``StepAgent`` or a ``DoublingAgent``, whose runs keep no trace."""
        return issubclass(self.cls, PlainAgent)

    @property
    def is_episodic(self) -> bool:
        return self.is_plain and self.cls.is_episodic()

    def require_episodic(self) -> None:
        if not self.is_episodic:
            names = [name for name, cls in _of_papers().items() if load_agent(cls).is_episodic]
            raise InputError(
                f"the agent {self.name} is not episodic: take {', '.join(names)}, or a StepAgent whose act "
                "takes a stage and a state"
            )

    def require_discounted(self) -> None:
        if self.is_episodic:
            raise InputError(
                f"the agent {self.name} is episodic: it is for a run with --horizon, or for a claim with "
                'domain="episodic"'
            )

    def require_traced(self) -> None:
        self.require_discounted()
        if self.is_plain:
            raise InputError(f"{self.name} is a StepAgent, and this takes only a subclass of verify.Agent")

    @contextmanager
    def answerable(self) -> Iterator[None]:
        """If the agent hangs, exits or raises in the block, an ``AgentError`` names it."""
        try:
            with watchdog():
                yield
        except Hung as error:
            raise AgentError(self.name, f"was stopped: {error}") from error
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise AgentError(self.name, f"raised{cause(error)}") from error

    def sample_size(self, s: Setting) -> int:
        """What the agent's formula gives, rounded up. It is checked, so that both arithmetics have one m."""
        return 1 if self.is_plain else free_of_charge(_remembered_sample_size, self, s)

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
        if why := too_fine_for_floats(setting):
            raise InputError(f"{why}: raise epsilon or lower gamma, or in Python run mdp.exact()")
        return setting


# Most moves of a search leave the setting as it was.
_remembered_sample_size = lru_cache(maxsize=16)(AgentKind._checked_sample_size)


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
    cls, options = _find(where, paper), parse_options(suffix[1:])
    try:
        _signature(partial(cls.start, None) if issubclass(cls, PlainAgent) else cls).bind(None, **options)
    except TypeError as error:
        raise InputError(f"the agent {where} {error}") from None
    return AgentKind(_name(cls, paper) + suffix, cls, options, paper)


def split_options(spec: str) -> tuple[str, str]:
    """The agent, and its options with their colon or else ""."""
    match = WITH_OPTIONS.fullmatch(spec)
    return (match[1], match[2]) if match else (spec, "")


def built_in() -> list[str]:
    """The short names that mean the same in every paper."""
    return sorted([*_library(), *_of_papers()])


def has_short_name(spec: str, paper: Paper) -> bool:
    """Whether this spec can be loaded without importing any new code of the user's."""
    return split_options(spec)[0] in (*paper.agents, *built_in())


@cache
def _library() -> dict[str, str]:
    """The name of each module in the library, by its agent's short name."""
    files = [module.name for module in pkgutil.iter_modules(library.__path__) if module.name[0] != "_"]
    return {file.replace("_", "-"): f"{library.__name__}.{file}" for file in files}


@cache
def _of_papers() -> dict[str, Any]:
    return {name: cls for paper in paper_modules() for name, cls in built_in_paper(paper).agents.items()}


def _find(where: str, paper: Paper) -> Any:
    if where in paper.agents:
        return _checked(paper.agents[where], where)
    if where in _library():
        module = importlib.import_module(_library()[where])
        classes = [cls for cls in vars(module).values() if getattr(cls, "__module__", "") == module.__name__]
        return next(cls for cls in classes if isinstance(cls, type) and issubclass(cls, Agent))
    if where in _of_papers():
        return _of_papers()[where]
    source, colon, name = where.rpartition(":")
    if not colon:
        names = ", ".join(dict.fromkeys([*paper.agents, *built_in()]))
        raise InputError(f"unknown agent {where!r}: give FILE.py:CLASS or one of {names}")
    with watchdog():
        module = load_module(unambiguous(source))
    if not hasattr(module, name):
        raise InputError(f"{source} has no class {name}")
    return _checked(getattr(module, name), where)


def _checked(cls: Any, where: str) -> Any:
    if not (isinstance(cls, type) and issubclass(cls, Agent | PlainAgent)):
        raise InputError(f"{where} is not a subclass of verify.Agent, StepAgent or DoublingAgent")
    if inspect.isabstract(cls):
        raise InputError(f"the agent {where} must define {' and '.join(sorted(cls.__abstractmethods__))}")
    if issubclass(cls, Agent):
        if not _takes(cls.sample_size, 1):
            raise InputError(f"the agent {where} must define sample_size(s) as a @staticmethod")
    elif not issubclass(cls, StepAgent):
        if not cls.is_episodic():
            raise InputError(f"the agent {where} must define act(self, h, x)")
    elif not (_takes(cls.act, 2 + cls.is_episodic()) and _takes(cls.update, 5 + cls.is_episodic())):
        raise InputError(
            f"the agent {where} must define act(self, h, x) and update(self, h, x, a, r, y) or, if it is "
            "discounted, both with no h"
        )
    if issubclass(cls, PlainAgent) and (line := change_in_act(cls)):
        raise InputError(
            f"the agent {where} changes itself in act, at {line}. It is asked about steps that are never "
            "taken, so it must change nothing there"
        )
    return cls


def _takes(function: Any, count: int) -> bool:
    try:
        _signature(function).bind(*range(count))
    except TypeError:
        return False
    return True


def _name(cls: type, paper: Paper) -> str:
    named = {**paper.agents, **(_of_papers() if is_built_in(cls) else {})}
    names = [name for name, other in named.items() if other is cls]
    names += [name for name, module in _library().items() if module == cls.__module__]
    return names[0] if names else cls.__name__
