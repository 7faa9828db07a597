"""Mormax on dense rows: the headline study's incremental planner beside a warm-started full solve.

    python benchmarks/replanning.py [N ...]

First both planners get the same batches, and must agree. Then whole runs are timed: the stock agent
through the driver and the step engine, and the study's sampler. Times are CPU times on one thread.
"""

import os
import sys
import time

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

from lemmas.mormax.agent import Mormax
from lemmas.mormax.studies.headline.endings import Dense, ReplanningMormax
from verify import Batch
from verify.agents.setting import configure
from verify.claims.built_in import built_in_paper
from verify.engines.step import StepEngine
from verify.mdp.hard import halves
from verify.runs.traced.driver import Driver

GAMMA, EPSILON, GAP, M = 0.5, 0.1, 0.22, 2000


def timed(call, *arguments) -> float:
    began = time.process_time()
    call(*arguments)
    return time.process_time() - began


def compare(N: int) -> str:
    mdp, rng = halves(N, gap=GAP), np.random.default_rng(0)
    s, dense = (
        configure(mdp, Mormax.sample_size, built_in_paper(), gamma=GAMMA, epsilon=EPSILON, m=M),
        Dense(mdp, GAMMA),
    )
    stock, ours = Mormax(s), ReplanningMormax(s)
    full = incremental = 0.0
    for a, x in np.ndindex(mdp.K, N):
        counts = rng.multinomial(M, dense.P[x, a])
        batch = Batch(np.flatnonzero(counts), counts[counts > 0], mdp.R[x, a])
        full += timed(stock.adopt, x, a, batch)
        incremental += timed(ours.adopt, x, a, batch)
    driver = Driver(mdp, Mormax(s), StepEngine(mdp.P, M, rng), 0, None)
    slow, quick = timed(lambda: sum(1 for _ in driver)), timed(dense.mormax, s, rng)
    return (
        f"N = {N:<5} a replan: {full / N / mdp.K * 1e3:6.2f} ms against {incremental / N / mdp.K * 1e3:.2f}, "
        f"{full / incremental:4.1f}×, Q within {np.abs(stock.Q - ours.Q).max():.0e}   "
        f"a run: {slow:6.2f} s against {quick:.2f}, {slow / quick:4.1f}×"
    )


if __name__ == "__main__":
    compare(128)  # compiles both
    for N in map(int, sys.argv[1:] or ["64", "256", "512"]):
        print(compare(N), flush=True)
