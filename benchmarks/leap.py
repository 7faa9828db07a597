"""The leap engine beside the step engine, in whole runs of Mormax with every instrument on.

    python benchmarks/leap.py        about half a minute

Times are CPU times, after compiling. The exit status is 1 if a ratio misses its target.
"""

import sys
import time
from statistics import median
from typing import Any

import numpy as np

import verify
from verify.engines.base import STEP_LIMIT, Order
from verify.engines.leap import LeapEngine

STEPS = 10**8  # timed on the step engine; its cost is linear in them
RANDOM = {"gamma": 0.9, "epsilon": 0.1}


def timed(mdp: verify.MDP, **options: Any) -> tuple[float, verify.Run]:
    began = time.process_time()
    run = verify.run(mdp, **options)
    run.summary()
    return time.process_time() - began, run


def typical(mdp: verify.MDP, **options: Any) -> tuple[float, verify.Run]:
    """The median time over three seeds, after a run to warm up; and the first seed's run."""
    timed(mdp, **options)
    results = [timed(mdp, seed=seed, **options) for seed in range(3)]
    return median(seconds for seconds, _ in results), results[0][1]


def random_mdp(n: int) -> verify.MDP:
    return verify.load_mdp(f"random:n={n},k=4,successors=3")


def describe(seconds: float, run: verify.Run) -> str:
    end = "settled" if run.settled else f"NOT settled: {run.trace.stopped}"
    return (
        f"{seconds:7.3f} s  m = {run.setting.m:.1e}, {run.steps:.1e} steps, "
        f"{len(run.trace.records):,} walks, departure {run.trace.departure:.0e}, {end}"
    )


def against_steps(mdp: verify.MDP, target: float, **options: Any) -> bool:
    stepping, _ = typical(mdp, engine="step", steps=STEPS, **options)
    leaping, run = typical(mdp, engine="leap", **options)
    larger, longer = typical(mdp, engine="leap", m=run.setting.m * 10**6, **options)
    worth = STEPS * leaping / stepping
    print(mdp.name)
    print(f"  step          {stepping:7.3f} s  {STEPS:.0e} steps")
    print(f"  leap          {describe(leaping, run)}")
    print(f"  leap, m × 1e6 {describe(larger, longer)}")
    print(f"  the paper's m costs as much as {worth:.1e} steps (target: at most {target:.0e})")
    print(f"  m × 1e6 takes {larger / leaping:.2f} times as long (target: at most 3)")
    return run.settled and longer.settled and worth <= target and larger <= 3 * leaping


def one_walk(mdp: verify.MDP, walks: int) -> None:
    """The engine alone: always the last action, until some pair has been taken 1e12 times."""
    policy = np.eye(mdp.K)[np.full(mdp.N, -1)]
    wait = np.full((mdp.N, mdp.K), 10**12)
    order = Order(0, policy, wait, np.zeros(mdp.N, bool), STEP_LIMIT, 0 * wait)
    engine = LeapEngine(mdp.P, 10**12, np.random.default_rng(0))
    engine.walk(order)
    began = time.process_time()
    for _ in range(walks):
        engine.walk(order)
    print(f"one walk on {mdp.name}: {(time.process_time() - began) / walks * 1e3:.3f} ms")


if __name__ == "__main__":
    river = verify.load_mdp("riverswim")
    met = [against_steps(river, 1e8), against_steps(random_mdp(64), 2e9, **RANDOM)]
    for mdp, walks in [(river, 5000), (random_mdp(64), 500), (random_mdp(1000), 100), (random_mdp(5000), 20)]:
        one_walk(mdp, walks)
    sys.exit(not all(met))
