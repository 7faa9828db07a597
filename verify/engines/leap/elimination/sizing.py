"""How far a leap may go without passing a limit.

Let one excursion add Y to some count, with mean μ, and let g bound the mean of what it has yet to add from
any point on. Then E[Yᵏ] ≤ k!·μ·gᵏ⁻¹ (Kac's formula), and Chernoff's bound for n excursions is

    P(Y₁ + … + Yₙ ≥ r) ≤ exp(−(√r − √(nμ))² / g).

A node whose g is too large for its limit becomes a stop: the leap ends on reaching it, and the next one has
it as its base, where its count is known exactly.
"""

import math

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.chain import Chain
from verify.engines.leap.compiling import helper
from verify.engines.leap.elimination.factors import Factors, eliminate, mean_stays, mean_times, mean_visits
from verify.engines.leap.elimination.plan import Plan

SAFETY = 32.0  # each limit is passed in a leap with probability at most exp(−SAFETY)
SLACK = 1 + 1e-9  # covers the rounding in μ and g


@helper
def size_leap(
    chain: Chain, plan: Plan, factors: Factors, base: int, stop: Array, left: Array, budget: float
) -> tuple[float, float, int]:
    """Add to ``stop`` until a leap is safe, and leave its elimination in ``factors``.

    ``left`` is each node's limit, or 0 for none. Returns how many excursions are safe for all but the base's
    own limit, a bound on the odds that they are not, and the node that is expected to meet its limit first.
    """
    n = len(stop)
    mean, scale, limit = np.zeros(n + 1), np.zeros(n + 1), np.zeros(n + 1)  # the last entry is the budget's
    safe = False
    while not safe:
        eliminate(chain, plan, factors, chain.prob, base, stop)
        visits, stays, times = (
            mean_visits(plan, factors),
            mean_stays(plan, factors),
            mean_times(plan, factors),
        )
        mean[n], scale[n], limit[n] = chain.pair[base] >= 0, 1, budget
        safe, longest = True, 0.0
        for v in range(n):
            mean[v], scale[v], limit[v] = 0, stays[v], left[v].real
            if v != base and not stop[v] and visits[v] > 0:
                mean[v] = visits[v]
                mean[n] += visits[v] * (chain.pair[v] >= 0)
                scale[n], longest = max(scale[n], 1 + times[v]), max(longest, stays[v])
                if 0 < limit[v] < 2 * SAFETY * stays[v]:
                    stop[v], safe = True, False
        if safe and longest > 0 and budget < 2 * SAFETY * scale[n]:
            safe = False
            for v in range(n):
                stop[v] |= mean[v] > 0 and stays[v] >= longest / 2

    most = 2.0**102
    soonest, first = math.inf, base
    if left[base] != 0:
        soonest = left[base].real
    for v in range(n + 1):
        if limit[v] > 0 and mean[v] > 0:
            room = max(0.0, math.sqrt(limit[v]) - math.sqrt(SAFETY * scale[v] * SLACK))
            most = min(most, np.floor(room**2 / (mean[v] * SLACK)))
            if limit[v] / mean[v] < soonest:
                soonest, first = limit[v] / mean[v], v if v < n else base
    taken = min(most, left[base].real) if left[base] != 0 else most
    risk = 0.0
    for v in range(n + 1):
        if limit[v] > 0 and mean[v] > 0 and taken > 0:
            risk += math.exp(-((math.sqrt(limit[v]) - math.sqrt(taken * mean[v] * SLACK)) ** 2) / scale[v])
    return most, min(risk, (n + 1) * math.exp(-SAFETY)), first
