"""Instrumented Mormax on the step engine, beside a bare compiled walk and simple_rl's Delayed Q-learning.

    python benchmarks/step.py        (needs the `bench` extra)

All three are on RiverSwim, and Mormax has m = 1e6. Times are CPU times, with compilation left out.
"""

import contextlib
import io
import random
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

import numpy as np
from numba import njit

import verify
from verify.base.numbers import Array
from verify.engines.step import alias_tables

M = 10**6
RIVER = verify.load_mdp("riverswim")


def mormax(steps: int | None = None) -> int:
    """A run with every instrument read. With no length, it lasts until it is settled."""
    return verify.run(RIVER, m=M, steps=steps, engine="step").summary()["steps"]


@njit(inline="always")
def _rotate(word: int, bits: int) -> int:
    return (word << np.uint64(bits)) | (word >> np.uint64(64 - bits))


@njit
def _bare(first: Array, size: Array, keep: Array, alias: Array, succ: Array, steps: int) -> tuple:
    """One xoshiro256++ word a step: its high half picks a slot, and its low half tosses the alias coin."""
    a, b, c, d = np.random.randint(1, 2**63, 4).astype(np.uint64)
    visits, moves, x = np.zeros(len(first), np.int64), np.zeros(len(succ), np.int64), np.uint64(1)
    for _ in range(steps):
        word, shifted = _rotate(a + d, 23) + a, b << np.uint64(17)
        c, d = c ^ a, d ^ b
        a, b, c, d = a ^ d, b ^ c, c ^ shifted, _rotate(d, 45)
        slot = first[x] + ((word >> np.uint64(32)) * size[x] >> np.uint64(32))
        other = alias[slot]
        edge = slot if word & np.uint64(2**32 - 1) < keep[slot] else other
        visits[x] += 1
        moves[edge] += 1
        x = succ[edge]
    return visits, moves


def bare_walk(steps: int = 50_000_000) -> int:
    """Always swim right, with no agent."""
    P = RIVER.P
    keep, alias = alias_tables(P.offsets, P.prob)
    tables = P.offsets[1::2], P.sizes[1::2], keep * 2**32, alias, P.succ
    visits, _ = _bare(*(table.astype(np.uint64) for table in tables), steps)
    return int(visits.sum())


def delayed_q(steps: int = 100_000) -> int:
    with contextlib.redirect_stdout(io.StringIO()):  # it names the optional packages that it lacks
        from simple_rl.agents import DelayedQAgent

    agent, x, reward = DelayedQAgent(list(range(RIVER.K)), gamma=0.95, m=M), 1, 0.0
    rows = {pair: RIVER.P.row(*pair) for pair in np.ndindex(RIVER.R.shape)}
    laws = {pair: (list(row), np.cumsum(list(row.values())).tolist()) for pair, row in rows.items()}
    R = (RIVER.R / RIVER.R.max()).tolist()
    for _ in range(steps):
        a = agent.act(x, reward)
        reward, (successors, law) = R[x][a], laws[x, a]
        [x] = random.choices(successors, cum_weights=law)
    return steps


def speeds(subjects: dict[str, Callable[[], int]]) -> dict[str, float]:
    """Steps a second: the median of five rounds, each of which times every subject, after one to warm up."""
    rates: dict[str, list[float]] = {name: [] for name in subjects}
    for _ in range(6):
        for name, subject in subjects.items():
            began = time.process_time()
            rates[name].append(subject() / (time.process_time() - began))
    return {name: median(values[1:]) for name, values in rates.items()}


def peak_megabytes(steps: int) -> float:
    return float(subprocess.check_output([sys.executable, __file__, str(steps)]))


def main() -> None:
    peak_megabytes(10**9)  # so that the next two processes find the compiled code cached
    short, long = peak_megabytes(10**6), peak_megabytes(10**9)
    rates = speeds({"Mormax, instrumented": mormax, "bare Numba walk": bare_walk, "Delayed Q": delayed_q})
    for name, rate in rates.items():
        print(f"{name:<24}{rate:10.2e} steps a second")
    ours, bare, delayed = rates.values()
    print(f"Mormax ÷ bare walk: {ours / bare:.2f} (target: at least 0.5), over {mormax():,} steps")
    print(f"Mormax ÷ Delayed Q: {ours / delayed:.0f} (target: at least 200)")
    print(f"peak memory: {short:.1f} MB at 1e6 steps, {long:.1f} MB at 1e9")


if __name__ == "__main__":
    if len(sys.argv) == 1:
        main()
    else:
        mormax(int(sys.argv[1]))
        print(
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            / (2**20 if sys.platform == "darwin" else 2**10)
        )
