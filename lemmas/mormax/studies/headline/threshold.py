"""Find the m at which 90% of runs succeed, from few runs.

The chance of success is modelled as exp(−λ), with λ falling as an unknown power of m: the law of the
worst of many rows. Each run is placed by the posterior so far, and all of them count in the answer.
"""

import math
from collections.abc import Callable
from itertools import cycle, islice
from typing import TypedDict

import numpy as np

LEVEL = 0.9
AIMS = (0.5, LEVEL, LEVEL)  # the chances of success at which runs are placed, in turn
LOG_M = np.arange(0, math.log(1e9), 0.003)  # the prior is flat on this grid and the next
POWERS = np.geomspace(1.5, 400, 80)  # a coarser grid biases the answer once there are hundreds of runs
STRIDE = 4  # the largest factor between one run's m and the next


class Threshold(TypedDict):
    m: int  # the posterior's median
    low: int  # its central 95%
    high: int
    trials: list[tuple[int, bool]]  # each run's m, and whether it succeeded


def threshold(succeeds: Callable[[int], bool], runs: int, guess: int) -> Threshold:
    """``succeeds(m)`` makes one fresh run. Its chance must grow with m."""
    log_m, power = LOG_M.repeat(len(POWERS)), np.tile(POWERS, len(LOG_M))
    posterior, m, trials = np.ones(len(log_m)), guess, []
    for aim in islice(cycle(AIMS), runs):
        success = bool(succeeds(m))
        trials.append((m, success))
        rate = -math.log(LEVEL) * np.exp(np.clip(power * (log_m - math.log(m)), -50, 50))
        posterior *= np.exp(-rate) if success else -np.expm1(-rate)
        posterior /= posterior.sum()
        alive = posterior > 1e-14
        log_m, power, posterior = log_m[alive], power[alive], posterior[alive]
        aimed = log_m - math.log(math.log(aim) / math.log(LEVEL)) / power
        m = round(np.clip(math.exp((posterior * aimed).sum()), max(1, m / STRIDE), m * STRIDE))
    low, middle, high = np.exp(log_m[np.searchsorted(posterior.cumsum(), [0.025, 0.5, 0.975])])
    return Threshold(m=round(middle), low=math.floor(low), high=math.ceil(high), trials=trials)
