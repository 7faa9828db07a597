"""The arc counts of many excursions at once, by putting the eliminated nodes back (kinetic path sampling)."""

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.chain import Chain
from verify.engines.leap.compiling import helper
from verify.engines.leap.counts import Count, add, less
from verify.engines.leap.dice import Dice
from verify.engines.leap.elimination.factors import Factors
from verify.engines.leap.elimination.plan import Plan
from verify.engines.leap.samplers import binomial, negative_binomial


@helper
def draw_excursions(
    dice: Dice, chain: Chain, plan: Plan, factors: Factors, base: int, most: Count
) -> tuple[Array, int]:
    """The arc counts of ``most`` excursions, or of all up to the first that ends away; and the final node."""
    weight, leave, direct = factors
    ins, outs, bypass = plan.ins, plan.outs, plan.bypass
    n = len(plan.order)
    count = np.zeros(len(weight), np.complex128)
    home, away = plan.homes + n, plan.aways + n
    returns = negative_binomial(dice, 1 + 0j, weight[home] / max(weight[away], 1e-100))
    if less(returns, most):
        count[home], count[away] = returns, 1
    else:
        count[home] = most

    end = len(bypass)
    for r in range(n - 1, -1, -1):
        k = plan.order[r]
        a0, a1, b0, b1 = plan.first_in[r], plan.first_in[r + 1], plan.first_out[r], plan.first_out[r + 1]
        path = end = end - (a1 - a0) * (b1 - b0)
        arrivals = 0j
        for a in range(a0, a1):
            share, entered = weight[ins[a]] / leave[k], 0j
            for b in range(b0, b1):
                link, via = bypass[path], share * weight[outs[b]]
                if via > 0 and count[link].real > 0:
                    through = binomial(dice, count[link], via, direct[path])
                    count[link] = add(count[link], -through)
                    count[outs[b]] = add(count[outs[b]], through)
                    entered = add(entered, through)
                path += 1
            count[ins[a]] = entered
            arrivals = add(arrivals, entered)
        count[plan.loop[k]] = negative_binomial(dice, arrivals, weight[plan.loop[k]] / leave[k])

    for arc in range(chain.first[base], chain.first[base + 1]):
        count[arc] = count[plan.starts + chain.head[arc]]
    final = base
    for v in range(n):
        if count[plan.aways + v] != 0:
            final = v
    return count[: plan.starts], final
