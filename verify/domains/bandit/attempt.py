"""One try of a claim about a bandit, and what the claim is handed."""

import math
from fractions import Fraction
from functools import cache
from inspect import signature
from typing import Any

import numpy as np

from verify.base.caching import cached_property
from verify.base.errors import InputError
from verify.base.options import between, whole
from verify.base.work import spend
from verify.claims.case import Case
from verify.claims.showing import assignments
from verify.domains.bandit.problem import MOST_ROUNDS, BanditProblem, BanditSetting
from verify.domains.bandit.world import Bandit
from verify.domains.with_agent import AgentAttempt
from verify.runs.noise import Noise, checked_noise

MOST_ARMS = 256
MEANT = {"r": "rewards", "reward": "rewards", "loss": "losses"}  # by the last parameter of ``update``


class BanditCase(Case):
    _attempt: "BanditAttempt"
    _advice = ". A bandit's run is what case.play gives"

    def play(self, *, rewards: Any = None, losses: Any = None, noise: Any = None, **options: Any) -> Any:
        """The run of the claim's agent, with these options, on K means or on a table of (n, K).

        The rows of a table share the T rounds evenly. ``noise`` is "bernoulli", "gaussian" for a standard
        normal, or the standard deviation of a Gaussian. Without it the agent is paid the mean itself.
        """
        if (rewards is None) == (losses is None):
            raise InputError("write case.play(rewards=…) or case.play(losses=…), with just one of the two")
        given, table = ("rewards", rewards) if losses is None else ("losses", losses)
        return self._attempt.play(given, table, checked_noise(noise), options)


class BanditAttempt(AgentAttempt):
    bandit: Bandit  # once the claim has played

    @cached_property
    def setting(self) -> BanditSetting:
        spend(30)
        given = self.scenario.parameters
        K, T = whole("K", given.get("K"), MOST_ARMS) or 2, whole("T", given.get("T"), MOST_ROUNDS) or 1000
        delta = self.arithmetic.parameter(between("delta", given.get("delta"), Fraction(1, 10), below=1))
        return BanditSetting(K, T, delta, self.claim.paper)

    @property
    def problem(self) -> BanditProblem:
        return BanditProblem(self.bandit, self.setting, self.setting.T)

    def case(self) -> BanditCase:
        return BanditCase(self)

    def play(self, given: str, table: Any, noise: Noise, options: dict[str, Any]) -> Any:
        if self._run is not None:
            raise RuntimeError("a case has one run: call case.play once, and keep what it gives")
        K, shape = self.setting.K, np.shape(table)
        if not (len(shape) in (1, 2) and shape[-1] == K and shape[0]):
            raise InputError(
                f"{given} must be a mean for each of the setting's K arms, or a table with K columns, "
                "as in case.real(0, 1, (s.T, s.K))"
            )
        spend(30 + self.arithmetic.work(math.prod(shape), 0.01))
        means = self.arithmetic.array(table).reshape(-1, K)
        if not (abs(means) < math.inf).all():
            raise ValueError(f"the {given} must be finite numbers")
        if self.agent and MEANT.get(name := _what_it_is_paid(self.agent.cls), given) != given:
            raise InputError(
                f"the agent {self.agent.name} takes {MEANT[name]}, since its update calls them {name}. Write "
                f"case.play({MEANT[name]}=1 - {given}), or rename that parameter"
            )
        self.bandit = Bandit(means, given == "losses")
        return self.run_with(options, noise)

    def variables(self) -> dict[str, list[float]]:
        s = self.setting
        return self.beside_answers({"K": s.K, "T": s.T, "delta": s.delta})

    @property
    def axes(self) -> dict[tuple[int, ...], str]:
        """With as many rounds as arms, a vector could be of either."""
        K, T = self.setting.K, self.setting.T
        return {} if K == T else {(K,): "arm {}", (T,): "round {}"}

    @property
    def size_by_hand(self) -> int:
        return self.setting.K * self.setting.T

    def describe(self, simulated: bool) -> list[str]:
        s = self.setting
        constants = s.constants_among(s.mentioned(self.claim.check, self.claim.probability))
        return [assignments({"K": s.K, "T": s.T, "δ": s.delta} | constants), *self.runner.lines()]


@cache
def _what_it_is_paid(cls: Any) -> str:
    return list(signature(cls.update).parameters)[-1]
