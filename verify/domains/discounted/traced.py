"""One try of a claim whose agent, if it has one, leaves a trace."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import rel_entr

from verify.agents.load import AgentKind
from verify.agents.setting import MAX_M, too_fine_for_floats
from verify.arithmetic.arithmetics import CHECKED, FLOATS, Arithmetic
from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.base.work import charges_itself, spend
from verify.claims.claim import Claim
from verify.claims.comparison import Beyond
from verify.claims.domain import Attempt, Coverage, NeedsInstruments
from verify.domains.discounted.attempt import DiscountedAttempt, agent_of
from verify.domains.discounted.display import describe
from verify.domains.mdps.attempt import EXACT_EDGES
from verify.domains.mdps.scenario import MDPScenario
from verify.engines.base import Engine
from verify.engines.kinds import engine_kind
from verify.engines.scripted import ScriptedEngine
from verify.engines.tilted import TiltedEngine
from verify.runs.driver import TRACE_SIZE
from verify.runs.instrument import lookahead
from verify.runs.run import Run
from verify.runs.settling import require_settling
from verify.runs.start import launch
from verify.runs.store import stretch_from_json, stretch_to_json

FEW_UPDATES = 12  # a witness with no more than these shows the whole run
EXACT_PATH = 10**8  # the most updates × N³ of a run in checked numbers


class BareRun(Run):
    """A run that made no stops for instruments, and so cannot give what those stops measure."""

    def _refuse(self) -> Any:
        raise NeedsInstruments

    spans: Any = property(_refuse)
    watched: Any = property(_refuse)


class TracedAttempt(DiscountedAttempt):
    def __init__(
        self,
        claim: Claim,
        scenario: MDPScenario,
        arithmetic: Arithmetic = FLOATS,
        shared: dict[Any, Any] | None = None,
    ) -> None:
        super().__init__(claim, scenario, arithmetic, agent_of(claim))
        if shared is not None:
            self._shared: dict[Any, Any] = shared

    def start_again(self) -> None:
        super().start_again()
        self._shared = {}
        self._run: Run | None = None

    @property
    def run(self) -> Run:
        if self._run is None:
            agent = self.named_agent()
            key = agent.cls, agent.name, self.claim.paper
            self._run = self._shared[key] = self._shared.get(key) or self._launch(agent)
        return self._run

    def run_with(self, options: dict[str, Any]) -> Run:
        if options:
            raise InputError(
                "case.run_with is for a StepAgent or a DoublingAgent: give this one its options by name"
            )
        return self.run

    @charges_itself
    def _launch(self, agent: AgentKind) -> Run:
        scenario = self.scenario
        # The search may climb through false ties, since a path that it finds is confirmed in checked numbers.
        too_fine = too_fine_for_floats(self.setting, allow_false_ties=self.mdp.name == "search")
        if why := too_fine or (self.setting.m > MAX_M and f"m is above {MAX_M:.0e}"):
            raise Beyond(why)
        spend(500)
        rows = {(x, a): dict(row) for x, a, row in scenario.first_batches}

        def tilted(P: Kernel, m: int, rng: np.random.Generator) -> Engine:
            return TiltedEngine(P, m, rows, lambda P: engine_kind(scenario.engine or "leap")(P, m, rng))

        agent.require_discounted()
        require_settling(agent, scenario.steps)
        engine, size = tilted if rows else scenario.engine, scenario.room or TRACE_SIZE
        margin = 0 if scenario.bare else None
        run = launch(
            self.mdp, agent, self.setting, scenario.steps, engine, scenario.seed, margin=margin, size=size
        )
        return BareRun(**vars(run)) if scenario.bare else run

    def describe(self, simulated: bool) -> list[str]:
        return describe(
            self.mdp, self._others, self.setting, self._run, only_gamma=self.claim.any_vmax and not simulated
        )

    @property
    def ran(self) -> bool:
        return self._run is not None

    @property
    def unsettled(self) -> bool:
        return self.ran and not self.run.settled

    @property
    def stopped(self) -> str | None:
        return (
            f"the run did not finish: {self.run.trace.stopped}"
            if self.ran and self.run.trace.stopped
            else None
        )

    @property
    def lacks(self) -> str | None:
        return (
            "a run in which more than a sink becomes known"
            if self.ran and _knows_only_sinks(self.run)
            else None
        )

    @property
    def coverage(self) -> Coverage:
        if not self.ran:
            return Coverage()
        trace = self.run.trace
        return Coverage(int(trace.final.known.sum()), int(self.run.reachable.sum()) * self.mdp.K)

    @property
    def departure(self) -> float:
        return self.run.trace.departure if self.ran else 0.0

    def surprise(self) -> float:
        if not self.ran:
            return 0.0
        firsts, total = {(u.x, u.a): u.batch for u in reversed(self.run.updates)}, 0.0
        for x, a, steered in self.scenario.first_batches:
            batch, row = firsts.get((x, a)), self.mdp.P.row(x, a)
            succ, shares = (batch.succ, batch.prob) if batch else np.array(steered).T
            total += self.setting.m * rel_entr(shares / shares.sum(), [row[int(y)] for y in succ]).sum()
        return total

    def path(self) -> dict[str, Any]:
        if not self.ran:
            return super().path()
        trace = self.run.trace
        script = [stretch_to_json(record.stretch) for record in trace.records]
        return {"kind": "path", "start": trace.start, "margin": trace.margin, "script": script}

    def beginnings(self) -> Iterator[Attempt]:
        if not self.ran or len(self.run.updates) <= FEW_UPDATES:
            return
        run, scenario = self.run, self.as_scenario()
        yield GivenRun(self.claim, scenario, run)
        for power in range((len(run.trace.records) - 1).bit_length()):
            trace = replace(run.trace, records=run.trace.records[: 2**power], forever=None, unfilled=())
            head = replace(run, trace=trace, fixed_length=True)
            yield GivenRun(self.claim, replace(scenario, steps=trace.steps), head)

    @property
    def affordable(self) -> bool:
        updates = len(self.run.updates) if self.ran else 0
        return max(updates, 10) * self.mdp.N**3 <= EXACT_PATH and self.scenario.size <= EXACT_EDGES

    @property
    def recorded(self) -> int:
        return sum(record.size for record in self.run.trace.records) if self.ran else 0


class GivenRun(TracedAttempt):
    def __init__(self, claim: Claim, scenario: MDPScenario, run: Run) -> None:
        super().__init__(claim, scenario)
        self._given = run

    def _launch(self, agent: AgentKind) -> Run:
        return self._given


class ScriptedAttempt(TracedAttempt):
    """An attempt in checked numbers, whose run follows a witness's script."""

    def __init__(self, claim: Claim, scenario: MDPScenario, path: dict[str, Any]) -> None:
        super().__init__(claim, replace(scenario, picks_samples=True), CHECKED)
        self._path = path

    def _launch(self, agent: AgentKind) -> Run:
        mdp, s = self.mdp, self.setting
        start, margin, script = self._path["start"], self._path["margin"], self._path["script"]
        if not (start in range(mdp.N) and mdp.start[start] > 0 and lookahead(s) <= margin < 10**9):
            raise ValueError("the script's first state or its margin is impossible")
        self._engine = ScriptedEngine(mdp.P, s.m, list(map(stretch_from_json, script)))
        run = launch(
            mdp, agent, s, self.scenario.steps, lambda *_: self._engine, 0, start=start, margin=margin
        )
        if self._engine.used != len(script):
            raise ValueError("the script goes on after the run has ended")
        return run

    @property
    def run_is_certain(self) -> bool:
        return not self.ran or (self._engine.certain and self.mdp.start[self.run.start] == 1)

    def log_probability(self) -> float | None:
        if self.run_is_certain:
            return super().log_probability()
        of_run = self._engine.log_probability + math.log(self.mdp.start[self.run.start])
        return of_run + (super().log_probability() or 0)


def _knows_only_sinks(run: Run) -> bool:
    P, learned = run.mdp.P, np.array(run.trace.final.known.any(axis=1))
    learned[[update.x for update in run.updates]] = True
    moves = np.bincount(P.pair // P.K, P.succ != P.pair // P.K, P.N) > 0
    return not learned.any() or bool(moves[run.start] and not (learned & moves).any())
