"""One try of a claim on a discounted MDP."""

from verify.agents.setting import Setting, configure
from verify.base.caching import cached_property
from verify.base.text import short
from verify.base.work import charges_itself, spend
from verify.claims.comparison import require
from verify.claims.showing import assignments
from verify.domains.discounted.mdp import DiscountedMDP
from verify.domains.discounted.problem import DiscountedProblem
from verify.domains.mdps.attempt import MDPAttempt
from verify.domains.mdps.display import differences, mdp_lines
from verify.mdp.core import MDP
from verify.runs.traced.run import Run
from verify.runs.traced.runner import freeze
from verify.runs.traced.wording import steps_counted

EXACT_STATES = 215  # the most of an MDP that is solved in checked numbers
SYMBOLS = {
    "N": "N", "K": "K", "gamma": "γ", "epsilon": "ε", "delta": "δ", "rmax": "Rmax", "vmax": "Vmax", "m": "m",
}  # fmt: skip


class DiscountedAttempt(MDPAttempt):
    @cached_property
    def mdp(self) -> MDP:
        """Claims share MDPs, so that of a user's claim is read-only."""
        mdp = self.given_mdp
        if not self.claim.built_in:
            freeze(mdp.R, mdp.reward, mdp.start)
        return mdp

    @cached_property
    @charges_itself
    def setting(self) -> Setting:
        spend(230)
        sample_size = self.agent.sample_size if self.agent else _one
        return configure(self.mdp, sample_size, self.claim.paper, self.claim.rmax, **self.scenario.parameters)

    @property
    def problem(self) -> DiscountedProblem:
        return DiscountedProblem(self.mdp, self.setting, self.scenario.steps)

    def another_mdp(self) -> MDP:
        top = self.setting.rmax if self.claim.largest_reward else self.mdp.R.max()
        return DiscountedMDP.of(self.another(self.mdp, top), self.setting.gamma)

    @cached_property
    def seen_mdp(self) -> DiscountedMDP:
        seen = DiscountedMDP.of(self.mdp, self.setting.gamma)
        vars(seen)["R"] = self.mdp.R  # It is worked out already, and may be read-only.
        return seen

    def variables(self) -> dict[str, list[float]]:
        s, P = self.setting, self.mdp.P
        own = {"N": s.N, "K": s.K, "gamma": s.gamma, "epsilon": s.epsilon, "delta": s.delta}
        own |= {
            "epsilon/vmax": s.epsilon / (s.vmax or 1),
            "successors": P.widest,
            "probability": P.prob.min(),
        }
        return self.beside_answers(own | ({"m": s.m} if self.ran else {}))

    @property
    def unit(self) -> float:
        return float(self.setting.vmax) if self.has_setting else 1.0

    @property
    def axes(self) -> dict[tuple[int, ...], str]:
        """With as many actions as states, a vector could be of either."""
        N, K = self.setting.N, self.setting.K
        return {(N, K): "state {}, action {}"} | ({} if N == K else {(N,): "state {}"})

    def require_premises(self) -> None:
        s = self.setting
        if top := self.claim.largest_reward:
            require(s.rmax <= self.arithmetic.parameter(top), f"rewards from 0 to {short(top)}")
        super().require_premises()
        require(self.claim.any_m or not self.agent or s.m == s.theory_m, "the m that the theory asks for")

    @property
    def regime(self) -> str:
        return "any" if self.claim.any_vmax or not self.has_setting else self.setting.regime

    @property
    def is_affordable(self) -> bool:
        return self.mdp.N <= EXACT_STATES and super().is_affordable

    def describe(self, simulated: bool) -> list[str]:
        s, lines = self.setting, list(mdp_lines(self.mdp))
        lines += [line for other in self._others for line in differences("The other MDP", other, self.mdp)]
        names = s.mentioned(self.claim.check, self.claim.probability) | {"gamma"}
        if simulated or not self.claim.any_vmax:
            names |= {"epsilon", "delta", "vmax", *(["m"] if self.runner.recorded or s.m > 1 else [])}
        numbers = {symbol: getattr(s, name) for name, symbol in SYMBOLS.items() if name in names}
        lines += ["", assignments(numbers | s.constants_among(names)), *self.runner.lines()]
        return [*lines, *steps_counted(self._run)] if isinstance(self._run, Run) else lines


def _one(_: Setting) -> int:
    """The m of a claim with no agent."""
    return 1
