"""The result of a comparison."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from verify.base import tables
from verify.base.ownership import require_replaceable
from verify.comparing.bounds import allowed, references
from verify.comparing.intervals import CONFIDENCE, mean
from verify.domains.discounted.problem import DiscountedProblem
from verify.runs.runner import Measured, Recipe, runner_for


@dataclass(frozen=True)
class Row:
    """One agent on one MDP. None is a number that was not measured, or a bound that does not apply."""

    mdp: str
    agent: str
    m: int
    runs: int
    steps: int | None  # None: each run lasted until it was settled, and counts over infinite time
    mistakes_low: float | None  # a run's count is a bracket; these are the means of its two ends
    mistakes_high: float | None
    mistakes_ci_low: float | None  # the 95% interval of the mean, taken outward from those
    mistakes_ci_high: float | None
    endless: int | None  # the runs that make infinitely many mistakes
    allowed: float | None  # by the agent's theory, over infinite time
    phased_q: float | None
    lower_bound: float | None
    reward: float | None  # the mean total, in the user's units
    reward_ci_low: float | None
    reward_ci_high: float | None
    note: str


def row(recipe: Recipe[DiscountedProblem], results: Sequence[Measured]) -> Row:
    """Sum up what was measured of each run."""
    mdp, kind, s, steps = recipe.problem.mdp, recipe.kind, recipe.problem.setting, recipe.problem.steps
    mistakes: Any = [None] * 4
    endless, bound, notes = None, None, []
    if brackets := [result.mistakes for result in results if result.mistakes]:
        low, high = map(mean, zip(*brackets, strict=True))
        mistakes = low.value, high.value, max(0.0, low.low), min(high.high, float(steps or math.inf))
        bound, remark = (None, "") if steps else allowed(kind, s)
        notes += [remark, runner_for(recipe).caveat]
        if endless := sum(low == math.inf for low, _ in brackets):
            notes.append(f"it errs for ever in {endless} of {len(results)} runs")
    if stopped := [result.stopped for result in results if result.stopped]:
        notes.append(f"{len(stopped)} of {len(results)} runs ended early: {stopped[0]}")
    totals: Any = [result.reward for result in results]
    reward: Any = [None] * 3 if None in totals else mean(totals)
    numbers = s.m, len(results), steps, *mistakes, endless, bound, *references(s).values(), *reward
    fields: Any = mdp.name, kind.name, *numbers, "; ".join(filter(None, notes))
    return Row(*fields)


def check_folder(out: Path, mistakes: bool, reward: bool, pdf: bool) -> None:
    """Refuse a folder in which a comparison that measures these cannot be saved."""
    names = [name for name, is_measured in (("mistakes", mistakes), ("reward", reward)) if is_measured]
    kinds = ("png", "pdf") if pdf else ("png",)
    require_replaceable([out / "compare.csv", *(out / f"{name}.{kind}" for name in names for kind in kinds)])


@dataclass(frozen=True, repr=False)
class Standings:
    rows: tuple[Row, ...]

    def table(self) -> list[dict[str, Any]]:
        """One row for each agent on each MDP, ready for ``pandas.DataFrame``."""
        return [asdict(row) for row in self.rows]

    def save(self, out: str | Path, *, pdf: bool = False) -> list[Path]:
        """Write ``compare.csv``, and a figure of the mistakes and of the rewards if they were measured."""
        from verify.comparing import figures

        first = self.rows[0]
        check_folder(Path(out), first.mistakes_low is not None, bool(first.steps), pdf)
        tables.write_csv(Path(out, "compare.csv"), self.table())
        return [Path(out, "compare.csv"), *figures.draw(self.table(), Path(out), pdf)]

    def __repr__(self) -> str:
        return self._table().text()

    def _repr_html_(self) -> str:
        return self._table().html()

    def _table(self) -> tables.Table:
        rows, first = self.rows, self.rows[0]
        notes = list(dict.fromkeys(r.note for r in rows if r.note))
        columns = {
            "MDP": [r.mdp for r in rows],
            "agent": [r.agent + (f" [{notes.index(r.note) + 1}]" if r.note else "") for r in rows],
            "m": [str(r.m) if r.m < 10**6 else tables.number(r.m) for r in rows],
        }
        if first.mistakes_low is not None:
            columns["mistakes"] = [_mistakes(r) for r in rows]
        if first.steps:
            columns["total reward"] = [tables.estimate(r.reward, r.reward_ci_high) for r in rows]
        else:
            columns["allowed"] = [tables.number(r.allowed) for r in rows]
        length = f"of {first.steps:,} steps" if first.steps else "over infinite time"
        caption = f"Means of {first.runs} runs {length}, with {CONFIDENCE:.0%} intervals."
        if first.runs == 1:
            caption = f"One run {length}."
        return tables.Table(columns, [caption, *(f"[{i}] {note}" for i, note in enumerate(notes, 1))])


def _mistakes(r: Any) -> str:
    """A mean with its interval or, where the bracket is wider than 0.1%, the two ends of the interval."""
    if r.mistakes_low >= 0.999 * r.mistakes_high:
        return tables.estimate(r.mistakes_low, r.mistakes_ci_high if r.runs > 1 else math.inf)
    ends = (r.mistakes_ci_low, r.mistakes_ci_high) if r.runs > 1 else (r.mistakes_low, r.mistakes_high)
    return " to ".join(map(tables.number, ends))
