"""OIM of Szita and Lőrincz (2008): plan in the empirical MDP, with one made-up sample for each pair.

That sample leads to a garden of Eden, which is worth ``eden``·Vmax. The paper's two value functions, for
real rewards and for Eden's, follow one greedy policy, so only their sum is kept.
"""

import math

from lemmas.rivals.agents._options import at_least
from lemmas.rivals.agents._replanning import Replanning, hoeffding
from verify import Setting


class OIM(Replanning):
    def __init__(self, setting: Setting, eden: float | None = None) -> None:
        super().__init__(setting)
        eden = 1 + hoeffding(setting) * math.sqrt(setting.m) if eden is None else at_least(0, eden=eden)
        self.eden = eden * setting.vmax
        self.start_at(self.eden)

    def terms(self, n: int, mean_reward: float) -> tuple[float, float, float]:
        return (n * mean_reward + self.eden) / (n + 1), self.setting.gamma * n / (n + 1), 0
