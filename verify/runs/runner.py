"""The one way in which a run is started, whatever its criterion and its agent."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, TypeAlias, TypeVar

from msgspec import Struct

from verify.agents.load import AgentKind
from verify.base.errors import InputError
from verify.claims.runner import Runner
from verify.engines.kinds import EngineKind
from verify.engines.tilted import Rows
from verify.runs.noise import Noise
from verify.runs.problem import Problem

TRACE_SIZE = 10**8  # about how many numbers a trace may hold in memory
SHELVED = 200  # the bytes that it may put on its shelf, for each of those
Summary: TypeAlias = dict[str, Any]  # a run's entry in ``mormax run --json``
P = TypeVar("P", bound=Problem, covariant=True)


@dataclass(frozen=True, eq=False)
class Recipe(Generic[P]):
    """All that fixes a run."""

    problem: P
    kind: AgentKind
    engine: str | EngineKind | None = None
    seed: int = 0
    options: dict[str, Any] = field(default_factory=dict)  # of the agent, beside those of its kind
    steered: Rows = field(default_factory=dict)  # chance draws from these rows in place of the MDP's
    noise: Noise = None  # of the rewards
    leanings: Mapping[str, Sequence[float]] = field(default_factory=dict)  # of its ``Luck``
    path: Mapping[str, Any] | None = None  # what ``Runner.path`` gave, for chance to follow
    left_out: frozenset[str] = frozenset()  # of the ``EXTRAS``. A run that lacks any makes no self-tests.
    is_tested: bool = False  # Another run of the case has made the self-tests.
    room: int = TRACE_SIZE
    allows_false_ties: bool = False  # what it finds will be confirmed in checked numbers

    @property
    def is_lucky(self) -> bool:
        """Whether chance has a say in more than the states."""
        return self.kind.draws or bool(self.noise)

    def cut_to(self, steps: int) -> Recipe[P]:
        return replace(self, problem=replace(self.problem, steps=steps))


class Measured(Struct):
    """What a comparison keeps of one run. None is what was not measured."""

    mistakes: tuple[float, float] | None = None  # a bracket
    reward: float | None = None  # the total
    stopped: str | None = None  # why the run ended early


class AgentRunner(Runner, ABC):
    """Runs one kind of agent. Making it checks the recipe, and runs nothing yet."""

    keeps_trace: ClassVar[bool] = False  # Then its run never changes, and can be saved or shared by claims.
    takes_noise: ClassVar[bool] = False

    def __init__(self, recipe: Recipe[Any]) -> None:
        if recipe.noise and not self.takes_noise:
            raise InputError(f"noisy rewards need a verify.StepAgent, which {recipe.kind.name} is not")
        self.recipe = recipe

    @property
    @abstractmethod
    def engine(self) -> str | EngineKind: ...

    @abstractmethod
    def check(self) -> None:
        """Raise ``InputError`` for a run that cannot be made, or that would never end."""

    @abstractmethod
    def finished(self) -> Any:
        """The run as the user sees it, played to its end."""

    @abstractmethod
    def begin(self) -> None:
        """Do as much as a claim needs before it reads the run. It may raise ``Beyond``."""

    @abstractmethod
    def for_claim(self, is_trusted: bool) -> Any:
        """The run that has begun. A claim that is not trusted cannot change what others will see."""

    @abstractmethod
    def measure(self, mistakes: bool) -> Measured: ...

    @property
    def caveat(self) -> str:
        """What a comparison should say of its count of mistakes."""
        return ""

    @abstractmethod
    def constants(self) -> dict[str, Any]:
        """The numbers of the setting that ``mormax run`` shows."""

    @abstractmethod
    def heading(self) -> Iterator[str]:
        """The same in lines."""

    @abstractmethod
    def rows(self, entry: Summary) -> dict[str, str]:
        """A summary as labels and texts."""

    @abstractmethod
    def remarks(self, summaries: Sequence[Summary]) -> Iterator[str]: ...


def runner_type(problem: type[Problem], kind: AgentKind) -> type[AgentRunner] | None:
    """None if the agent is written for another criterion. No other code asks what kind an agent is."""
    fitting = (runner for base, runner in problem.runners.items() if issubclass(kind.cls, base))
    fits = (kind.cls.takes_stage(), kind.cls.takes_state()) == (problem.takes_stage, problem.takes_state)
    return next(fitting, None) if fits else None


def admit(problem: type[Problem], kind: AgentKind) -> type[AgentRunner]:
    if runner := runner_type(problem, kind):
        return runner
    if not kind.cls.takes_state():
        raise InputError(f'the agent {kind.name} plays bandits: it is for a claim with domain="bandit"')
    raise InputError(problem.refusal(kind))


def runner_for(recipe: Recipe) -> AgentRunner:
    return admit(type(recipe.problem), recipe.kind)(recipe)
