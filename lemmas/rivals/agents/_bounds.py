"""What the library's bounds on mistakes share. ../README.md derives them."""

import math

from verify import Setting, require


def require_premises(s: Setting) -> None:
    require(s.epsilon < s.vmax and s.bound == "standard", "ε < Vmax and Vmax ≥ Rmax/(1−γ)")


def near_escapes(escapes: float, chance: float, gamma: float, delta: float) -> float:
    """With probability 1 − δ, at most this many steps have E[γ^T] > chance, T being the time to an escape."""
    return 2 * (escapes + 1 + math.log(1 / delta) / (1 - gamma)) / ((1 - gamma) * chance)
