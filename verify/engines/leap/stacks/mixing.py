"""Estimates for a chain that mixes well, by Gauss–Seidel sweeps. They set a walk's cost, never its law."""

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.chain import FOR_EVER, Chain
from verify.engines.leap.compiling import entry, helper, kernel
from verify.engines.leap.route import Route

MAX_SWEEPS = 1000
MAX_RETURN = 500  # a chain mixes well if every node reaches the base within this many steps per node
DAMPING = 0.95  # below 1, so that sweeps converge on periodic chains too


@entry
def survey(route: Route, x: int) -> tuple[int, Array]:
    """A much visited base, or −1 if the chain mixes badly; and each node's visits per visit to it."""
    chain = route.chain
    n = len(chain.pair)
    mass, rate = np.zeros(n), np.zeros(n)
    mass[chain.node[x]] = 1
    for _ in range(12):
        _sweep(chain, mass, rate, 0.5)
    base = 0
    for u in range(n):
        mass[u] = 0
        base = u if rate[u] > rate[base] else base
    if not _is_soon_reached(chain, base):
        return -1, rate

    mass[base], before = 1, np.zeros(n)
    for _ in range(MAX_SWEEPS):
        _sweep(chain, mass, rate, 0.0)
        steady = True
        for u in range(n):
            steady &= abs(rate[u] - before[u]) <= 1e-6 * rate[u]
            before[u] = rate[u]
        if steady:
            for u in range(n):
                rate[u] = before[u] / before[base]
            return base, rate
    return -1, rate


@helper
def corrections(chain: Chain, base: int, rate: Array, excess: Array) -> Array:
    """The further visits, none to the base, that are expected to even out the excess arrivals."""
    mass, visits = np.zeros(len(rate)), np.zeros(len(rate))
    size = noise = 0.0
    for v in range(len(rate)):
        mass[v] = excess[v]
        size += abs(mass[v])
        noise += np.sqrt(abs(mass[v]))
    for _ in range(MAX_SWEEPS):
        if size <= noise:  # drawing those visits will leave as much
            break
        size = _sweep(chain, mass, visits, 1.0)
    returns = visits[base]
    for v in range(len(rate)):
        visits[v] -= returns * rate[v]
    return visits


@kernel
def _sweep(chain: Chain, mass: Array, visits: Array, keep: float) -> float:
    """Pass on each node's mass, and add it to ``keep`` times its visits. Returns how much was passed."""
    passed = 0.0
    for v in range(len(mass)):
        held = mass[v]
        amount = DAMPING * held * chain.dwell[v]
        visits[v] = keep * visits[v] + amount
        passed += abs(held)
        for arc in range(np.uint64(chain.first[v]), np.uint64(chain.first[v + 1])):
            mass[np.uint64(chain.head[arc])] += amount * chain.prob[arc]
        mass[v] = held if chain.dwell[v] == FOR_EVER else (1 - DAMPING) * held  # ``dwell`` counts the loop
    return passed


@helper
def _is_soon_reached(chain: Chain, base: int) -> bool:
    """If t sweeps bring a share h of each node's walkers to the base, a walker needs about t / h."""
    n = len(chain.pair)
    odds = np.zeros(n)
    odds[base] = 1
    for sweeps in range(1, MAX_SWEEPS):
        least = 1.0
        for v in range(n):
            if v != base:
                onward = 0.0
                for arc in range(chain.first[v], chain.first[v + 1]):
                    onward += chain.prob[arc] * odds[chain.head[arc]]
                odds[v], least = onward, min(least, onward)
        if sweeps <= least * MAX_RETURN * n:
            return True
    return False
