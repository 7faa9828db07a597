"""What a per-step agent costs: a short run in a fresh process, and a long one on few states and on many.

    python benchmarks/episodic.py        (rlberry's row needs the `bench` extra)

The agent is UCB-H with H = 10. Only ours evaluates each episode's policy, for the regret.
Times are CPU times. It exits with 1 if a target is missed.
"""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import numpy as np
from numba import njit
from step import speeds

import verify
from lemmas.ucb_h import agent
from lemmas.ucb_h.instruments import Proof
from verify.base.numbers import Array

H, RIVER = 10, verify.load_mdp("riverswim")
R, P = RIVER.R / RIVER.R.max(), np.zeros((RIVER.R.size, RIVER.N))
P[RIVER.P.pair, RIVER.P.succ] = RIVER.P.prob
P = P.reshape(RIVER.N, RIVER.K, RIVER.N)
SPARSE = {f"100 states, {k} actions": f"random:n=100,k={k},successors=3" for k in (2, 4)}
MEASURING = """
import verify
from lemmas.ucb_h.instruments import Proof

verify.run("riverswim", "mine.py:UCBH", horizon=10, steps=10**4).measure(Proof)
"""


def ours(mdp: verify.MDP = RIVER, steps: int = 10**7) -> int:
    return verify.run(mdp, "ucb-h", horizon=H, steps=steps).steps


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


def process(words: list[str], folder: str) -> tuple[float, float]:
    """The CPU time and the peak MB of a fresh Python with these arguments, whose cache is in the folder."""
    env, quiet = os.environ | {"NUMBA_CACHE_DIR": folder}, subprocess.DEVNULL
    child = subprocess.Popen([sys.executable, *words], cwd=folder, env=env, stdout=quiet, stderr=quiet)
    _, child.returncode, used = os.wait4(child.pid, 0)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, words)
    return used.ru_utime + used.ru_stime, used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def run_command(mdp: str, name: str, steps: str) -> list[str]:
    return ["-m", "verify", "run", mdp, "--agent", name, "--horizon", str(H), "--steps", steps]


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def short_runs(folder: str) -> bool:
    """Each command is run once to fill the cache, and then three times, in turn with the others."""
    Path(folder, "mine.py").write_bytes(Path(agent.__file__).read_bytes())
    commands = {
        "mormax solve": ["-m", "verify", "solve", "riverswim"],
        "a built-in agent": run_command("riverswim", "ucb-h", "1e4"),
        "an agent in a file": run_command("riverswim", "mine.py:UCBH", "1e4"),
        "and with an instrument": ["-c", MEASURING],
    }
    rounds = [{name: process(words, folder) for name, words in commands.items()} for _ in range(4)]
    seconds = {name: median(each[name][0] for each in rounds[1:]) for name in commands}
    print(f"{'10,000 steps, fresh process':<28}   first     later   ÷ solve   peak memory")
    for name, later in seconds.items():
        first, ratio, peak = rounds[0][name][0], later / seconds["mormax solve"], rounds[-1][name][1]
        print(f"{name:<28}{first:6.1f} s{later:8.2f} s{ratio:10.2f}{peak:11.0f} MB")
    is_met = max(seconds.values()) <= 3 * seconds["mormax solve"]
    print(f"Target, at most 3 times mormax solve: {verdict(is_met)}\n")
    return is_met


def long_runs(folder: str) -> bool:
    """Compiling is left out. Peak memory is that of the same run as a command."""
    mdps = {"RiverSwim": "riverswim"} | SPARSE
    subjects = {name: partial(ours, verify.load_mdp(mdp)) for name, mdp in mdps.items()}
    others = {"and then its instrument": instrumented, "bare Numba loop": bare}
    rates = speeds(subjects | others | ({"rlberry's OptQL": rlberry} if find_spec("rlberry") else {}))
    print(f"{'Long runs':<28}steps a second   ÷ RiverSwim   peak memory")
    for name, rate in rates.items():
        peak = (
            f"{process(run_command(mdps[name], 'ucb-h', '1e7'), folder)[1]:11.0f} MB" if name in mdps else ""
        )
        print(f"{name:<28}{rate:14.2e}{rate / rates['RiverSwim']:14.3g}{peak}")
    if not find_spec("rlberry"):
        print("rlberry is not installed, so its row is left out.")
    is_fast, scales = rates["RiverSwim"] >= 1e7, min(map(rates.__getitem__, SPARSE)) >= rates["RiverSwim"] / 2
    print(f"Target, at least 1e7 steps a second on RiverSwim: {verdict(is_fast)}")
    print(f"Target, at least half of that rate on 100 states: {verdict(scales)}\n")
    return is_fast and scales


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        are_met = [short_runs(folder), long_runs(folder)]
    for steps in (H, 3 * 10**10, 10**20):
        began = time.process_time()
        verify.run(RIVER, "ucbvi-doubling", horizon=H, steps=steps)
        seconds = time.process_time() - began
        if steps > H:
            print(f"Doubling UCBVI: {steps:.0e} steps in {seconds:.2f} s")
    return int(not all(are_met))


if __name__ == "__main__":
    raise SystemExit(main())
