"""One try of a claim on an MDP."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import rel_entr

from verify.agents.load import AgentKind, load_agent
from verify.agents.setting import MAX_M, Setting, configure, too_fine_for_floats
from verify.base.arithmetic import to_float
from verify.base.errors import InputError
from verify.base.kernel import Kernel
from verify.base.work import charges_itself, spend
from verify.claims.claim import Claim
from verify.claims.comparison import Beyond, require
from verify.claims.domain import Attempt, Coverage, NeedsInstruments
from verify.domains.chance import draw_counts
from verify.domains.discounted.case import MDPCase
from verify.domains.discounted.display import describe
from verify.domains.discounted.others import altered, fitted
from verify.domains.discounted.scenario import MDPScenario
from verify.engines.base import Engine
from verify.engines.scripted import ScriptedEngine
from verify.engines.tilted import TiltedEngine
from verify.mdp.core import MDP
from verify.runs.driver import TRACE_SIZE
from verify.runs.instrument import lookahead
from verify.runs.run import Run
from verify.runs.settling import require_settling
from verify.runs.start import engine_kind, launch
from verify.runs.store import stretch_from_json, stretch_to_json

FEW_UPDATES = 12  # a witness with no more than these shows the whole run
EXACT_EDGES = 50_000  # the most in an MDP that is run in fractions
EXACT_PATH = 10**8  # and the most updates × N³


def agent_of(claim: Claim) -> AgentKind | None:
    return load_agent(claim.agent, claim.paper) if claim.agent or claim.paper.agent else None


class BareRun(Run):
    """A run that made no stops for instruments, and so cannot give what those stops measure."""

    def _refuse(self) -> Any:
        raise NeedsInstruments

    spans: Any = property(_refuse)
    watched: Any = property(_refuse)


class MDPAttempt(Attempt):
    scenario: MDPScenario
    draw_counts = staticmethod(draw_counts)

    def __init__(
        self, claim: Claim, scenario: MDPScenario, exact: bool = False, shared: dict[Any, Any] | None = None
    ) -> None:
        super().__init__(claim, scenario, exact)
        self.agent, self._shared = agent_of(claim), {} if shared is None else shared
        self._run: Run | None = None

    def start_again(self) -> None:
        super().start_again()
        self._others: list[MDP] = []

    @cached_property
    def mdp(self) -> MDP:
        return self.scenario.mdp.exact() if self.exact else self.scenario.mdp.floats()

    @cached_property
    @charges_itself
    def setting(self) -> Setting:
        spend(230)
        sample_size = self.agent.sample_size if self.agent else lambda _: 1
        return configure(self.mdp, sample_size, self.claim.paper, **self.scenario.parameters)

    @property
    def run(self) -> Run:
        if self.agent is None:
            raise InputError("this claim reads case.run, so it or its paper must name an agent with agent=")
        if self._run is None:
            key = self.agent.cls, self.agent.name, self.claim.paper
            self._run = self._shared[key] = self._shared.get(key) or self._launch(self.agent)
        return self._run

    @charges_itself
    def another_mdp(self) -> MDP:
        spend(20)
        self.answers.require_no_chance_yet()
        given = self.scenario.others[len(self._others) :]
        self._others.append(fitted(given[0] if given else altered(self.mdp, self.answers.rng), self.mdp))
        return self._others[-1]

    def as_scenario(self) -> MDPScenario:
        return replace(self.scenario, choices=tuple(self.answers.made), others=tuple(self._others))

    @property
    def has_asked(self) -> bool:
        return bool(self.answers.made or self._others)

    def variables(self) -> dict[str, list[float]]:
        s, P = self.setting, self.mdp.P
        own = {"N": s.N, "K": s.K, "gamma": s.gamma, "epsilon": s.epsilon, "delta": s.delta}
        own |= {
            "epsilon/vmax": s.epsilon / (s.vmax or 1),
            "successors": P.sizes.max(),
            "probability": P.prob.min(),
        }
        own |= {"m": s.m} if self.ran else {}
        asked = {f"{name}, as asked" if name in own else name: x for name, x in super().variables().items()}
        return {name: [to_float(x)] for name, x in own.items()} | asked

    @property
    def unit(self) -> float:
        return float(self.setting.vmax) if self.has_setting else 1.0

    @charges_itself
    def _launch(self, agent: AgentKind) -> Run:
        scenario = self.scenario
        # The search may climb through false ties, since a path that it finds is confirmed in fractions.
        too_fine = too_fine_for_floats(self.setting, allow_false_ties=self.mdp.name == "search")
        if why := too_fine or (self.setting.m > MAX_M and f"m is above {MAX_M:.0e}"):
            raise Beyond(why)
        spend(500)
        rows = {(x, a): dict(row) for x, a, row in scenario.first_batches}

        def tilted(P: Kernel, m: int, rng: np.random.Generator) -> Engine:
            return TiltedEngine(P, m, rows, lambda P: engine_kind(scenario.engine or "leap")(P, m, rng))

        require_settling(agent, scenario.steps)
        engine, size = tilted if rows else scenario.engine, scenario.room or TRACE_SIZE
        margin = 0 if scenario.bare else None
        run = launch(
            self.mdp, agent, self.setting, scenario.steps, engine, scenario.seed, margin=margin, size=size
        )
        return BareRun(**vars(run)) if scenario.bare else run

    def case(self) -> MDPCase:
        return MDPCase(self)

    def describe(self, simulated: bool) -> list[str]:
        return describe(
            self.mdp, self._others, self.setting, self._run, only_gamma=self.claim.any_vmax and not simulated
        )

    def require_premises(self) -> None:
        s = self.setting
        for premise, holds in self.claim.paper.premises.items():
            require(holds(s), premise)
        require(self.claim.any_m or not self.agent or s.m == s.theory_m, "the m that the theory asks for")

    @property
    def regime(self) -> str:
        return "any" if self.claim.any_vmax or not self.has_setting else self.setting.regime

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


class GivenRun(MDPAttempt):
    def __init__(self, claim: Claim, scenario: MDPScenario, run: Run) -> None:
        super().__init__(claim, scenario)
        self._given = run

    def _launch(self, agent: AgentKind) -> Run:
        return self._given


class ScriptedAttempt(MDPAttempt):
    """An attempt in fractions, whose run follows a witness's script."""

    def __init__(self, claim: Claim, scenario: MDPScenario, path: dict[str, Any]) -> None:
        super().__init__(claim, replace(scenario, picks_samples=True), exact=True)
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
