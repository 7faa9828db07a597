"""One try of a claim on an MDP under average reward."""

import math
from dataclasses import replace

from verify.base.caching import cached_property
from verify.base.numbers import Number
from verify.base.text import written
from verify.base.work import charges_itself, spend
from verify.claims.showing import assignments
from verify.domains.average.mdp import AverageMDP
from verify.domains.average.problem import AverageProblem
from verify.domains.average.setting import AverageSetting, configure_average
from verify.domains.mdps.attempt import MDPAttempt
from verify.domains.mdps.display import differences, mdp_lines
from verify.runs.traced.runner import freeze

EXACT_STATES = 215  # the most of an MDP that is solved in checked numbers
SYMBOLS = {"N": "N", "K": "K", **AverageProblem.symbols}


class AverageAttempt(MDPAttempt):
    @cached_property
    @charges_itself
    def mdp(self) -> AverageMDP:
        """Rewards above the claim's Rmax are scaled down to it. What claims share is read-only."""
        spend(60)
        mdp = self.given_mdp
        if (factor := self._excess) > 1:
            mdp = replace(mdp, reward=mdp.reward / factor, shift=mdp.shift / factor, unshifted=None)
        if not self.claim.built_in:
            freeze(mdp.reward, mdp.start)
        return AverageMDP.of(mdp)

    @cached_property
    def _excess(self) -> Number:
        top = self.claim.largest_reward
        return self.given_mdp.reward.max() / self.arithmetic.parameter(top) if top else 1

    @cached_property
    @charges_itself
    def setting(self) -> AverageSetting:
        spend(60)
        steps, delta, top = (
            self.scenario.steps,
            self.scenario.parameters.get("delta"),
            self.claim.largest_reward,
        )
        setting = configure_average(self.mdp, steps, delta, self.claim.paper, None)
        return replace(setting, rmax=self.arithmetic.parameter(top)) if top else setting

    @property
    def problem(self) -> AverageProblem:
        return AverageProblem(self.mdp, self.setting, self.setting.T)

    def another_mdp(self) -> AverageMDP:
        return AverageMDP.of(self.another(self.mdp, self.setting.rmax))

    def variables(self) -> dict[str, list[float]]:
        s, P = self.setting, self.mdp.P
        own = {"N": s.N, "K": s.K, "T": s.T, "delta": s.delta}
        own |= {"diameter": self.diameter_read} if self.diameter_read < math.inf else {}
        return self.beside_answers(own | {"successors": P.sizes.max(), "probability": P.prob.min()})

    @property
    def diameter_read(self) -> Number:
        """It is ∞ too if the claim has not asked for it."""
        return vars(self.mdp).get("diameter", math.inf)

    @property
    def unit(self) -> float:
        return float(self.setting.rmax) if self.has_setting else 1.0

    @property
    def axes(self) -> dict[tuple[int, ...], str]:
        """With as many actions as states, a vector could be of either."""
        N, K = self.setting.N, self.setting.K
        return {(N, K): "state {}, action {}"} | ({} if N == K else {(N,): "state {}"})

    @property
    def is_affordable(self) -> bool:
        return self.mdp.N <= EXACT_STATES and super().is_affordable

    def describe(self, simulated: bool) -> list[str]:
        s, mdp, lines = self.setting, self.mdp, list(mdp_lines(self.mdp))
        if self._excess > 1:
            lines.append(f"Its rewards have been divided by {written(self._excess)}, to lie within Rmax.")
        lines += [line for other in self._others for line in differences("The other MDP", other, mdp)]
        names = s.mentioned(self.claim.check, self.claim.probability) | (
            {"T", "delta"} if simulated else set()
        )
        numbers = {symbol: getattr(s, name) for name, symbol in SYMBOLS.items() if name in names}
        if "optimal" in vars(mdp):
            numbers |= {
                "the gain from the start": mdp.gain,
                "the span of the bias": mdp.bias.max() - mdp.bias.min(),
            }
        numbers |= {"D": mdp.diameter} if "diameter" in vars(mdp) else {}
        return [*lines, "", assignments(numbers | s.constants_among(names)), *self.runner.lines()]
