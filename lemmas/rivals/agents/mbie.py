"""MBIE of Strehl and Littman (2008): plan in the best MDP that the confidence intervals allow.

After n tries, a pair's reward may be A·Rmax/√n above its mean, and its row B/√n from its frequencies in L1.
"""

import math

from lemmas.rivals.agents._options import at_least
from lemmas.rivals.agents._replanning import Replanning, hoeffding
from verify import Setting


class MBIE(Replanning):
    def __init__(self, setting: Setting, A: float | None = None, B: float | None = None) -> None:
        super().__init__(setting)
        h = hoeffding(setting)
        self.A = h * setting.learn_rewards if A is None else at_least(0, A=A)
        self.B = math.sqrt(2 * setting.N * math.log(2) + 4 * h**2) if B is None else at_least(0, B=B)
        self.start_above(self.A * setting.rmax)

    def terms(self, n: int, mean_reward: float) -> tuple[float, float, float]:
        s = self.setting
        return mean_reward + self.A * s.rmax / math.sqrt(n), s.gamma, self.B / math.sqrt(n)
