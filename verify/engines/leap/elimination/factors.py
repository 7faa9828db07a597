"""Elimination without subtraction (Grassmann, Taksar and Heyman), and the expectations that it gives.

An *excursion* starts with a step from the *base* node. It ends at home if it comes back there, and away if it
first arrives at a *stop*.
"""

from typing import NamedTuple

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.chain import FOR_EVER, Chain
from verify.engines.leap.compiling import helper, kernel
from verify.engines.leap.elimination.plan import Plan

# Every node leaks this much to the away sink. A closed class then needs no case of its own: it is a place
# that holds a walker for FOR_EVER steps.
LEAK = 1 / FOR_EVER


class Factors(NamedTuple):
    weight: Array  # (links,) each link's weight when it was removed
    leave: Array  # (n,) the weight that left each node, loops aside, when it was eliminated
    direct: Array  # (paths,) the weight of each bypass before this path was added to it


@helper
def new_factors(plan: Plan) -> Factors:
    return Factors(np.zeros(len(plan.tail)), np.zeros(len(plan.order)), np.empty(len(plan.bypass)))


@kernel
def eliminate(chain: Chain, plan: Plan, factors: Factors, arcs: Array, base: int, stop: Array) -> None:
    """Fill ``factors`` for excursions from ``base``, under these weights on the arcs."""
    weight, leave, direct = factors
    ins, outs, bypass = plan.ins, plan.outs, plan.bypass
    for link in range(len(weight)):
        weight[link] = 0
    for v in range(len(leave)):
        if v == base:
            weight[plan.homes + v] = 1
            for arc in range(chain.first[v], chain.first[v + 1]):
                weight[plan.starts + chain.head[arc]] = arcs[arc]
        elif stop[v]:
            weight[plan.aways + v] = 1
        else:
            weight[plan.aways + v] = LEAK
            for arc in range(chain.first[v], chain.first[v + 1]):
                weight[arc] = arcs[arc]

    path = 0
    for r, k in enumerate(plan.order):
        b0, b1 = plan.first_out[r], plan.first_out[r + 1]
        out = lost = 0.0
        for b in range(b0, b1):  # a compensated sum, so that its error does not grow with the degree
            term = weight[outs[b]]
            lost += min(out, term) - ((out + term) - max(out, term))
            out += term
        leave[k] = out + lost
        for a in range(plan.first_in[r], plan.first_in[r + 1]):
            share = weight[ins[a]] / leave[k]
            for b in range(b0, b1):
                direct[path] = weight[bypass[path]]
                weight[bypass[path]] += share * weight[outs[b]]
                path += 1


@helper
def mean_visits(plan: Plan, factors: Factors) -> Array:
    """(n + 1,) the expected arrivals at each node in one excursion."""
    n = len(plan.order)
    visits = np.zeros(n + 1)
    visits[n] = 1
    for r in range(n - 1, -1, -1):
        k = plan.order[r]
        for a in range(plan.first_in[r], plan.first_in[r + 1]):
            visits[k] += visits[plan.tail[plan.ins[a]]] * factors.weight[plan.ins[a]]
        visits[k] /= factors.leave[k]
    return visits


@helper
def mean_times(plan: Plan, factors: Factors) -> Array:
    """(n + 3,) the expected number of nodes that an excursion has yet to visit, from each node on."""
    n = len(plan.order)
    times = np.zeros(n + 3)
    for r, k in enumerate(plan.order):
        times[k] = (times[k] + 1) / factors.leave[k]
        for a in range(plan.first_in[r], plan.first_in[r + 1]):
            times[plan.tail[plan.ins[a]]] += factors.weight[plan.ins[a]] * times[k]
    for r in range(n - 1, -1, -1):
        k = plan.order[r]
        for b in range(plan.first_out[r], plan.first_out[r + 1]):
            times[k] += factors.weight[plan.outs[b]] / factors.leave[k] * times[plan.head[plan.outs[b]]]
    return times


@helper
def mean_stays(plan: Plan, factors: Factors) -> Array:
    """(n,) the expected visits to each node in an excursion that reaches it.

    This is the diagonal of the Green function G. It needs G(j, i) only where there is a link i → j.
    """
    weight, ins, outs, bypass = factors.weight, plan.ins, plan.outs, plan.bypass
    n = len(plan.order)
    green, stays = np.zeros(len(weight)), np.zeros(n)
    end = len(bypass)
    for r in range(n - 1, -1, -1):
        k = plan.order[r]
        a0, a1, b0, b1 = plan.first_in[r], plan.first_in[r + 1], plan.first_out[r], plan.first_out[r + 1]
        path = end = end - (a1 - a0) * (b1 - b0)
        returns = 0.0
        for a in range(a0, a1):
            share, onward = weight[ins[a]] / factors.leave[k], 0.0
            for b in range(b0, b1):
                onward += weight[outs[b]] * green[bypass[path]]
                green[outs[b]] += green[bypass[path]] * share
                path += 1
            green[ins[a]] = onward / factors.leave[k]
            returns += onward * share
        stays[k] = green[plan.loop[k]] = (1 + returns) / factors.leave[k]
    return stays
