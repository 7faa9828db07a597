"""Which of a walk's transitions fall in each pair's latest batch.

Given its counts and its last step, every path is equally likely. By the BEST theorem, the last exits from the
nodes then form a tree towards the node of the last step, drawn in proportion to the product of its arcs'
counts, and each node's other exits come in uniformly random order.
"""

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.chain import Chain
from verify.engines.leap.compiling import helper
from verify.engines.leap.counts import Count, add, less, remainder, total
from verify.engines.leap.dice import Dice, uniform
from verify.engines.leap.elimination.factors import Factors, eliminate
from verify.engines.leap.elimination.plan import Plan
from verify.engines.leap.samplers import hypergeometric


@helper
def draw_tails(
    dice: Dice,
    chain: Chain,
    plan: Plan,
    factors: Factors,
    counts: Array,
    last: int,
    filled: Array,
    m: Count,
) -> Array:
    """(arcs,) the part of ``counts`` in the batch of each node's last visit. ``last`` is the final arc."""
    tails = counts.copy()
    exits = np.full(0, 0)
    for v in range(len(filled)):
        a0, a1 = chain.first[v], chain.first[v + 1]
        visits = total(counts[a0:a1])
        if chain.pair[v] < 0 or not less(m, add(filled[v], visits)):
            continue
        pool = add(visits, -1 + 0j)  # the visits before the last,
        draws = remainder(add(filled[v], pool), m)  # and those of them in its batch
        if a1 - a0 > 1 and not len(exits):
            exits = last_exits(dice, chain, plan, factors, counts, last)
        for arc in range(a0, a1):
            final = 1 + 0j if a1 - a0 == 1 or arc == exits[v] else 0j
            good = add(counts[arc], -final)
            pool = add(pool, -good)
            drawn = hypergeometric(dice, good, pool, draws)
            draws = add(draws, -drawn)
            tails[arc] = add(drawn, final)
    return tails


@helper
def last_exits(dice: Dice, chain: Chain, plan: Plan, factors: Factors, counts: Array, last: int) -> Array:
    """(n,) the arc by which each visited node was last left.

    The tree grows as eliminated nodes are put back. Each link of it passes through the new node with that
    path's share of its weight. The new node then takes, by weight, one of its links that closes no cycle.
    """
    n, root = len(plan.order), plan.tail[last]
    arcs, unvisited = np.zeros(len(counts)), np.full(n, True)
    for arc in range(len(counts)):
        arcs[arc] = counts[arc].real
        unvisited[plan.tail[arc]] &= counts[arc] == 0
    eliminate(chain, plan, factors, arcs, root, unvisited)

    weight, leave, direct = factors
    exits, odds = np.full(n + 1, -1), np.zeros(n + 2)
    end = len(plan.bypass)
    for r in range(n - 1, -1, -1):
        k = plan.order[r]
        a0, a1, b0, b1 = plan.first_in[r], plan.first_in[r + 1], plan.first_out[r], plan.first_out[r + 1]
        path = end = end - (a1 - a0) * (b1 - b0)
        entered = False
        for a in range(a0, a1):
            i = plan.tail[plan.ins[a]]
            for b in range(b0, b1):
                if plan.bypass[path] == exits[i]:
                    via = weight[plan.ins[a]] / leave[k] * weight[plan.outs[b]]
                    if uniform(dice) * (via + direct[path]) < via:
                        exits[i], entered = plan.ins[a], True
                path += 1
        allowed = 0.0
        for b in range(b0, b1):
            j = plan.head[plan.outs[b]]
            while entered and j < n and j != k:
                j = plan.head[exits[j]]
            allowed += weight[plan.outs[b]] * (j != k)
            odds[b - b0] = allowed
        u, b = uniform(dice) * allowed, b0
        while odds[b - b0] <= u and b < b1 - 1:
            b += 1
        exits[k] = plan.outs[b]
    exits[root] = last
    return exits
