"""Cases with no MDP and no agent: numbers, vectors and samples."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from verify.arithmetic.arithmetics import FLOATS, Arithmetic
from verify.base.caching import cached_property
from verify.base.errors import InputError
from verify.base.numbers import Number, to_float
from verify.base.options import between
from verify.claims.attempt import Attempt
from verify.claims.case import Case
from verify.claims.claim import Claim
from verify.claims.domain import Domain, SharedRuns
from verify.claims.magnitudes import Magnitude
from verify.claims.outcome import Outcome
from verify.claims.paper import HasConstants, Paper
from verify.claims.questions.arrays import Each
from verify.claims.questions.far import Far
from verify.claims.questions.numbers import Integer
from verify.claims.scenario import Scenario
from verify.claims.showing import assignments
from verify.claims.space import Move, Space
from verify.domains.chance import draw_counts


class PlainSetting(HasConstants):
    def __init__(self, delta: Number | Far | None, arithmetic: Arithmetic, paper: Paper) -> None:
        is_usable = isinstance(delta, Far) or (isinstance(delta, float) and 0 < delta < 1)
        self._given = delta if is_usable else between("delta", delta, Fraction(1, 10), below=1)
        self._arithmetic, self.paper = arithmetic, paper

    @property
    def arithmetic(self) -> Arithmetic:
        return self._arithmetic

    @cached_property
    def delta(self) -> Number:
        """It is worked out when it is first read, which tells a search and a witness whether δ matters."""
        given = self._given
        return given.within(0, 1) if isinstance(given, Far) else self._arithmetic.parameter(given)

    @property
    def reads_delta(self) -> bool:
        return "delta" in vars(self)


class PlainAttempt(Attempt):
    draw_counts = staticmethod(draw_counts)

    @cached_property
    def setting(self) -> PlainSetting:
        return PlainSetting(self.scenario.parameters.get("delta"), self.arithmetic, self.claim.paper)

    def case(self) -> Case:
        return Case(self)

    def describe(self, simulated: bool) -> list[str]:
        s = self.setting
        constants = s.constants_among(s.mentioned(self.claim.check, self.claim.probability))
        values = ({"δ": s.delta} if s.reads_delta else {}) | constants
        return [assignments(values)] if values else []

    def variables(self) -> dict[str, list[float]]:
        return (
            {"delta": [to_float(self.setting.delta)]} if self.setting.reads_delta else {}
        ) | super().variables()


class PlainSpace(Space[Scenario]):
    _reads_delta = False  # until the claim is seen to

    def note(self, scenario: Scenario, attempt: Attempt, outcome: Outcome, work: float) -> None:
        self._reads_delta = self._reads_delta or attempt.setting.reads_delta

    @property
    def takes_delta_far(self) -> bool:
        return self.varies_delta and self._reads_delta

    def moves(self, scenario: Scenario) -> dict[Move, float]:
        return super().moves(scenario) | ({} if self._reads_delta else {self._change_delta: 1e-9})

    def repeated(self, scenario: Scenario) -> Iterator[Scenario]:
        """Every size is at its largest, and the arrays are drawn anew, so that their parts differ."""
        kept = [pick for pick in scenario.picks if not isinstance(pick.question, Each)]
        if len(kept) < len(scenario.picks):
            largest = [
                p._replace(answer=p.question.high) if isinstance(p.question, Integer) else p for p in kept
            ]
            wide = replace(scenario, choices=tuple(largest), window=None)
            yield from [wide.with_parameters(delta=0.1), wide] if self.varies_delta else [wide]

    def magnitudes(self, scenario: Scenario) -> dict[Magnitude, float]:
        return {
            name: x
            for name, x in super().magnitudes(scenario).items()
            if self._reads_delta or name != "delta"
        }


class Plain(Domain):
    def attempt(
        self,
        claim: Claim,
        scenario: Scenario,
        arithmetic: Arithmetic = FLOATS,
        shared: SharedRuns | None = None,
    ) -> Attempt:
        return PlainAttempt(claim, scenario, arithmetic)

    def spaces(self, claim: Claim, base: Scenario) -> list[tuple[Space, float]]:
        delta = {name: x for name, x in base.parameters.items() if name == "delta"}
        return [(PlainSpace(claim, Scenario(parameters=delta, seed=base.seed)), 1)]

    def bind(self, claim: Claim) -> Claim:
        if claim.examples or claim.only_examples or claim.readings:
            raise InputError(f"{claim.id}: a plain claim has no MDP, and so takes no examples or readings")
        return replace(claim, agent=None)
