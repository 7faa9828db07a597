"""MBIE-EB of Strehl and Littman (2008): plan in the empirical MDP, plus a bonus C·Rmax/√n after n tries."""

import math

from lemmas.rivals.agents._options import at_least
from lemmas.rivals.agents._replanning import Replanning
from verify import Setting


class MBIEEB(Replanning):
    def __init__(self, setting: Setting, C: float | None = None) -> None:
        super().__init__(setting)
        s = setting
        beta = math.sqrt(math.log(2 * s.N * s.K * s.m / s.delta) / 2) / (1 - s.gamma)
        self.C = beta if C is None else at_least(0, C=C)
        self.start_above(self.C * s.rmax)

    def terms(self, n: int, mean_reward: float) -> tuple[float, float, float]:
        s = self.setting
        return mean_reward + self.C * s.rmax / math.sqrt(n), s.gamma, 0
