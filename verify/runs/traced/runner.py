"""Run an ``Agent`` for a claim, a command or a comparison."""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.special import rel_entr

from verify.agents.setting import MAX_M, Setting, require_floats_to_suffice, too_fine_for_floats
from verify.base.caching import cached_property
from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.base.numbers import Array
from verify.base.work import charges_itself, spend
from verify.claims.comparison import Beyond
from verify.claims.runner import Coverage, LeftOut
from verify.engines.base import Engine, OutOfReach
from verify.engines.kinds import EngineKind, engine_kind
from verify.engines.scripted import ScriptedEngine, stretch_from_json, stretch_to_json
from verify.engines.tilted import TiltedEngine
from verify.mdp.core import MDP
from verify.runs.problem import Problem
from verify.runs.runner import AgentRunner, Measured, Recipe, Summary
from verify.runs.traced import summary, wording
from verify.runs.traced.driver import Driver, first_state
from verify.runs.traced.instrument import lookahead
from verify.runs.traced.launch import choose_engine, launch
from verify.runs.traced.run import Run
from verify.runs.traced.settling import require_settling
from verify.runs.traced.span import Span
from verify.runs.traced.trace import Watched

FEW_UPDATES = 12  # a witness with no more than these shows the whole run
EXACT_PATH = 10**8  # the most updates × N³ of a run in checked numbers


@dataclass(frozen=True, eq=False, repr=False)
class PartialRun(Run):
    """A run that left out some stops, and so cannot give what those stops measure."""

    left_out: frozenset[str]

    @cached_property
    def spans(self) -> list[Span]:
        self._require("spans")
        return super().spans

    @cached_property
    def watched(self) -> list[Watched]:
        self._require("watched")
        return super().watched

    def _require(self, extra: str) -> None:
        if extra in self.left_out:
            raise LeftOut(extra)


class TracedRunner(AgentRunner):
    keeps_trace = True
    _tilt: TiltedEngine | None = None

    def __init__(self, recipe: Recipe[Problem[MDP, Setting]]) -> None:
        if recipe.options:
            raise InputError(
                "case.run_with is for a StepAgent or a DoublingAgent: give this one its options by name"
            )
        super().__init__(recipe)
        self._mdp, self._setting, self._steps = (
            recipe.problem.mdp,
            recipe.problem.setting,
            recipe.problem.steps,
        )

    @property
    def engine(self) -> str | EngineKind:
        return choose_engine(self.recipe.kind, self._steps, self.recipe.engine)

    def check(self) -> None:
        require_floats_to_suffice(self._setting)
        engine_kind(self.engine)
        require_settling(self.recipe.kind, self._steps)

    def finished(self) -> Run:
        require_floats_to_suffice(self._setting)
        return self._run

    @charges_itself
    def begin(self) -> None:
        if self.recipe.path is None:
            too_fine = too_fine_for_floats(self._setting, self.recipe.allows_false_ties)
            if why := too_fine or (self._setting.m > MAX_M and f"m is above {MAX_M:.0e}"):
                raise Beyond(why)
            spend(500)
            require_settling(self.recipe.kind, self._steps)
        _ = self._run

    def for_claim(self, is_trusted: bool) -> Run:
        """What instruments work out from the trace belongs to the copy alone."""
        if is_trusted:
            return self._run
        run = replace(self._run)
        freeze(run.mdp.R, run.mdp.reward, run.mdp.start, run.optimal.V, run.optimal.Q)
        for belief in run.beliefs:
            freeze(belief.Q, belief.V, belief.known, belief.policy, belief.model.R)
        return run

    @cached_property
    def _run(self) -> Run:
        recipe, task = self.recipe, (self._mdp, self.recipe.kind, self._setting, self._steps)
        if recipe.path is None:
            engine, left_out = self._tilted if recipe.steered else recipe.engine, recipe.left_out
            margin, watches = 0 if "spans" in left_out else None, "watched" not in left_out
            run = launch(*task, engine, recipe.seed, margin=margin, watches=watches, size=recipe.room)
            return PartialRun(**vars(run), left_out=left_out) if left_out else run
        start, margin, script = (recipe.path[key] for key in ("start", "margin", "script"))
        is_possible = start in range(self._mdp.N) and self._mdp.start[start] > 0
        if not (is_possible and lookahead(self._setting) <= margin < 10**9):
            raise ValueError("the script's first state or its margin is impossible")
        self._script = ScriptedEngine(self._mdp.P, self._setting.m, list(map(stretch_from_json, script)))
        run = launch(*task, lambda *_: self._script, 0, start=start, margin=margin)
        if self._script.used != len(script):
            raise ValueError("the script goes on after the run has ended")
        return run

    def _tilted(self, P: Kernel, m: int, rng: np.random.Generator) -> Engine:
        inner = engine_kind(self.recipe.engine or "leap")
        self._tilt = TiltedEngine(P, m, self.recipe.steered, lambda P: inner(P, m, rng))
        return self._tilt

    @property
    def is_unsettled(self) -> bool:
        return not self._run.settled

    @property
    def stopped(self) -> str | None:
        return self._run.trace.stopped and f"the run did not finish: {self._run.trace.stopped}"

    @property
    def lacks(self) -> str | None:
        run, P = self._run, self._mdp.P

        def moves(x: int) -> bool:
            return bool(np.count_nonzero(P.succ[P.offsets[x * P.K] : P.offsets[(x + 1) * P.K]] != x))

        learned = [update.x for update in run.updates] + run.trace.final.known.nonzero()[0].tolist()
        knows_only_sinks = not learned or (not any(map(moves, learned)) and moves(run.start))
        return "a run in which more than a sink becomes known" if knows_only_sinks else None

    @property
    def coverage(self) -> Coverage:
        return Coverage(int(self._run.trace.final.known.sum()), int(self._run.reachable.sum()) * self._mdp.K)

    @property
    def departure(self) -> float:
        return self._run.trace.departure

    @property
    def is_affordable(self) -> bool:
        return len(self._run.updates) * self._mdp.N**3 <= EXACT_PATH

    @property
    def recorded(self) -> int:
        return sum(record.size for record in self._run.trace.records)

    @property
    def has_chance(self) -> bool:
        mdp, policies = self._mdp, (belief.policy for belief in self._run.beliefs)
        return mdp.P.widest > 1 or mdp.start.max() < 1 or any(np.count_nonzero(p) > mdp.N for p in policies)

    @property
    def tilted_departure(self) -> float:
        return self._tilt.tilted_departure if self._tilt else self.departure

    def log_weight(self) -> float:
        return self._tilt.log_weight if self._tilt else 0.0

    def surprise(self) -> float:
        firsts, total = {(u.x, u.a): u.batch for u in reversed(self._run.updates)}, 0.0
        for (x, a), steered in self.recipe.steered.items():
            batch, row = firsts.get((x, a)), self._mdp.P.row(x, a)
            succ, shares = (batch.succ, batch.prob) if batch else np.array(list(steered.items())).T
            total += self._setting.m * rel_entr(shares / shares.sum(), [row[int(y)] for y in succ]).sum()
        return total

    def path(self) -> dict[str, Any]:
        trace = self._run.trace
        script = [stretch_to_json(record.stretch) for record in trace.records]
        return {"kind": "path", "start": trace.start, "margin": trace.margin, "script": script}

    def log_probability(self) -> float | None:
        of_start = self._mdp.start[self._run.start]
        return (
            None
            if self._script.certain and of_start == 1
            else self._script.log_probability + math.log(of_start)
        )

    def beginnings(self) -> Iterator[Self]:
        run = self._run
        for power in (
            range((len(run.trace.records) - 1).bit_length()) if len(run.updates) > FEW_UPDATES else ()
        ):
            trace = replace(run.trace, records=run.trace.records[: 2**power], forever=None, unfilled=())
            head = copy(self)
            head.recipe, head._run = (
                self.recipe.cut_to(trace.steps),
                replace(run, trace=trace, fixed_length=True),
            )
            yield head

    def lines(self) -> Iterator[str]:
        return wording.for_a_witness(self._run)

    def measure(self, mistakes: bool) -> Measured:
        if not mistakes:
            return self._reward_alone()
        run, steps = self._run, self._steps
        low, high = run.total(lambda span: span.mistakes, as_asked=True)
        not_taken = steps - run.steps if steps else 0
        reward = run.total_reward if run.steps == steps else None
        return Measured((float(low), float(high + not_taken)), reward, run.trace.stopped)

    def _reward_alone(self) -> Measured:
        """With no instruments and no trace."""
        mdp, s, paid = self._mdp, self._setting, self._mdp.paid
        x, rng = first_state(mdp, self.recipe.seed)
        records = Driver(mdp, self.recipe.kind(s), engine_kind(self.engine)(mdp.P, s.m, rng), x, self._steps)
        try:
            return Measured(
                reward=math.fsum(r.stretch.counts.astype(float) @ paid[r.stretch.edges] for r in records)
            )
        except OutOfReach as reason:
            return Measured(stopped=str(reason))

    @property
    def caveat(self) -> str:
        replans = self.recipe.kind.cls.every_step
        return "it replans at every step, so its mistakes are only bracketed" if replans else ""

    def constants(self) -> dict[str, Any]:
        return wording.constants(self._setting)

    def heading(self) -> Iterator[str]:
        return wording.heading(self._setting)

    def rows(self, entry: Summary) -> dict[str, str]:
        return summary.in_words(entry, self._setting)

    def remarks(self, summaries: Sequence[Summary]) -> Iterator[str]:
        return wording.remarks(summaries, bool(self._steps))


def freeze(*arrays: Array) -> None:
    for array in arrays:
        array.setflags(write=False)
