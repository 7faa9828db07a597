"""Compiled UCB-H, beside a bare compiled loop of its updates and beside rlberry's optimistic Q-learning.

    python benchmarks/episodic.py        (needs the `bench` extra)

All are on RiverSwim with H = 10. Only ours evaluates each episode's policy, for the regret. Times are CPU
times, with compilation left out.
"""

import time
import warnings

import numpy as np
from numba import njit
from step import speeds

import verify
from lemmas.ucb_h.instruments import Proof
from verify.base.numbers import Array

H, RIVER = 10, verify.load_mdp("riverswim")
R, P = RIVER.R / RIVER.R.max(), np.zeros((RIVER.R.size, RIVER.N))
P[RIVER.P.pair, RIVER.P.succ] = RIVER.P.prob
P = P.reshape(RIVER.N, RIVER.K, RIVER.N)


def ours(steps: int = 10**7) -> int:
    return verify.run(RIVER, "ucb-h", horizon=H, steps=steps).steps


def instrumented(steps: int = 2 * 10**6) -> int:
    """The run is played twice, and the second time with the instrument."""
    verify.run(RIVER, "ucb-h", horizon=H, steps=steps).measure(Proof)
    return steps


@njit
def _bare(below: Array, R: Array, episodes: int, width: float) -> Array:
    N, K = R.shape
    Q, V, n = np.full((H, N, K), float(H)), np.zeros((H + 1, N)), np.zeros((H, N, K), np.int64)
    V[:H] = H
    for _ in range(episodes):
        x = np.random.randint(1, 3)
        for h in range(H):
            a, u, y = Q[h, x].argmax(), np.random.random(), 0
            while y < N - 1 and below[x, a, y] < u:
                y += 1
            n[h, x, a] += 1
            rate = (H + 1) / (H + n[h, x, a])
            Q[h, x, a] += rate * (R[x, a] + V[h + 1, y] + width / np.sqrt(n[h, x, a]) - Q[h, x, a])
            V[h, x], x = min(H, Q[h, x].max()), y
    return Q


def bare(steps: int = 10**7) -> int:
    _bare(P.cumsum(axis=2), R, steps // H, np.sqrt(2 * H**3 * np.log(R.size * steps / 0.1)))
    return steps


def rlberry(steps: int = 20_000) -> int:
    import gymnasium

    vars(gymnasium.logger).setdefault("set_level", lambda _: None)  # rlberry 0.5 calls what 1.0 removed.
    with warnings.catch_warnings(action="ignore"):
        from rlberry.agents.optql import OptQLAgent
        from rlberry.envs.finite import FiniteMDP
        from rlberry.utils.logging import set_level

    set_level("ERROR")
    OptQLAgent(FiniteMDP(R, P, RIVER.start), horizon=H, gamma=1.0).fit(steps // H)
    return steps


def main() -> int:
    began = time.process_time()
    ours(H)
    print(f"The first run compiles for {time.process_time() - began:.1f} s.")
    subjects = {"UCB-H, with regret": ours, "and then its instrument": instrumented, "bare Numba loop": bare}
    rates = speeds(subjects | {"rlberry's OptQL": rlberry})
    for name, rate in rates.items():
        print(f"{name:<26}{rate:10.2e} steps a second")
    compiled, _, loop, theirs = rates.values()
    print(f"UCB-H ÷ bare loop: {compiled / loop:.2f}; UCB-H ÷ rlberry: {compiled / theirs:.0f}")
    for steps in (H, 3 * 10**10, 10**20):
        began = time.process_time()
        verify.run(RIVER, "ucbvi-doubling", horizon=H, steps=steps)
        seconds = time.process_time() - began
        if steps > H:
            print(
                f"Doubling UCBVI: {steps:.0e} steps in {seconds:.2f} s, or UCB-H's {seconds * compiled:.1e}"
            )
    print("UCB-H's target is at least 1e7 steps a second.")
    return int(compiled < 1e7)


if __name__ == "__main__":
    raise SystemExit(main())
