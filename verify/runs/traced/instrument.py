"""What a paper tracks during a run."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from verify.agents.setting import Setting
from verify.base.errors import InputError
from verify.base.numbers import Array
from verify.runs.traced.trace import Belief

if TYPE_CHECKING:
    from verify.runs.traced.moment import Moment
    from verify.runs.traced.run import Run
    from verify.runs.traced.span import Span


class Watcher(Protocol):
    """It follows a run as that is drawn, and picks batches that the run keeps in ``run.watched``."""

    wants: Array  # (N, K) a mask of the pairs at whose next full batch it must be asked

    def __init__(self, setting: Setting) -> None: ...

    def changed(self, old: Belief, new: Belief) -> None:
        """The agent has changed."""

    def keeps(self, x: int, a: int, belief: Belief) -> bool:
        """A batch of (x, a) has just filled, and the agent has had it. Is the pair's next batch kept?"""


class Instrument:
    """Measures a finished run. Each public attribute that a subclass adds becomes an attribute of the run.

    All that is defined here is optional.
    """

    labels: ClassVar[Mapping[str, str]] = {}  # how a table shows a key of ``summary`` or ``on_moment``
    watcher: ClassVar[type[Watcher] | None] = None

    def __init__(self, run: Run) -> None:
        self.run = run

    @staticmethod
    def lookahead(s: Setting) -> int:
        """The most steps that it will pass to a span's ``value_over`` or ``chance_of``."""
        return 1

    def summary(self) -> dict[str, Any]:
        """What ``mormax run`` and ``run.summary()`` show."""
        return {}

    def columns(self, span: Span) -> dict[str, Any]:
        """What ``run.table()`` shows of a span."""
        return {}

    def on_span(self, span: Span) -> Any:
        """An object whose public attributes become the span's."""

    def on_moment(self, moment: Moment) -> dict[str, Any]:
        """Attributes for what ``run.at`` gives."""
        return {}


def instruments_of(s: Setting) -> list[type[Instrument]]:
    for kind in s.paper.instruments:
        if not (isinstance(kind, type) and issubclass(kind, Instrument)):
            raise InputError(
                f"a paper's instruments must be subclasses of verify.Instrument, not {kind!r:.60}"
            )
    return list(s.paper.instruments)


def lookahead(s: Setting) -> int:
    return max((kind.lookahead(s) for kind in instruments_of(s)), default=1)


def labels(s: Setting) -> dict[str, str]:
    return {key: label for kind in instruments_of(s) for key, label in kind.labels.items()}


def borrowed(owners: Iterable[Any], name: str, borrower: str, setting: Setting) -> Any:
    """The attribute of the first owner that has it. An error that a property raises is passed on as it is."""
    for owner in owners:
        if hasattr(type(owner), name) or name in getattr(owner, "__dict__", ()):
            return getattr(owner, name)
    advice = setting.paper.advice
    raise AttributeError(f"a {borrower} has no {name!r}, and no instrument of its paper adds one{advice}")
