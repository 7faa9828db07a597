"""The mistakes that theory allows an agent, and two reference lines. lemmas/rivals/README.md derives them."""

import math

from verify.agents.load import AgentKind
from verify.agents.setting import Setting
from verify.base.numbers import to_float
from verify.claims.comparison import Unmet


def allowed(kind: AgentKind, s: Setting) -> tuple[float | None, str]:
    """The agent's bound, if it has one whose premises are met, and what to know about it."""
    if "mistake_bound" not in vars(kind.cls):
        return None, ""
    if s.m != s.theory_m or kind.options:
        return None, "its constants are set by hand, so no bound applies"
    with kind.answerable():
        try:
            return to_float(kind.cls.mistake_bound(s)), kind.cls.caveat
        except Unmet as premise:
            return None, f"its bound needs {premise}"


def phases(s: Setting) -> tuple[int, int]:
    """Phased Q-learning's phases, and its samples of each pair in each, for an ε-optimal policy."""
    count = math.ceil(math.log(4 * s.vmax / (s.epsilon * (1 - s.gamma))) / (1 - s.gamma))
    accuracy = s.epsilon * (1 - s.gamma) ** 2 / 4
    return count, math.ceil((s.vmax / accuracy) ** 2 / 2 * math.log(2 * s.N * s.K * count / s.delta))


def references(s: Setting) -> dict[str, float | None]:
    """Phased Q-learning's calls to a sampling oracle, and NK/ε²·ln(N/δ) with ε in units of Rmax."""
    if not s.epsilon < s.vmax:
        return {"phased_q": None, "lower_bound": None}
    return {
        "phased_q": float(s.N * s.K * math.prod(phases(s))),
        "lower_bound": s.N * s.K * (s.rmax / s.epsilon) ** 2 * math.log(s.N / s.delta),
    }
