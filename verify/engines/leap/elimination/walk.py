"""One walk by elimination: leaps while they pay, and plain steps where they do not."""

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.chain import Chain, pick_arc
from verify.engines.leap.compiling import helper, kernel, quick_entry
from verify.engines.leap.counts import Count, add, less, total
from verify.engines.leap.dice import Dice, uniform
from verify.engines.leap.elimination.excursions import draw_excursions
from verify.engines.leap.elimination.factors import new_factors
from verify.engines.leap.elimination.sizing import size_leap
from verify.engines.leap.elimination.tails import draw_tails
from verify.engines.leap.outcome import EXHAUSTED, GOING, OVERSHOT, Outcome, by_edge, by_node, halting
from verify.engines.leap.route import Route


@quick_entry
def walk(
    dice: Dice, route: Route, x: int, wait: Array, wait_high: Array, filled: Array, filled_high: Array,
    halt: Array, budget: Count, m: Count, out: Array, price: int, patience: int,
) -> tuple[Outcome, float, int, float, float]:  # fmt: skip
    """Walk from state x until a limit is met.

    A leap takes as long as ``price`` plain steps, and the walk is given up after the time of ``patience``.
    Also returns the plain steps, the leaps, the surprises times the nodes, and a bound on the odds of an
    overshoot.
    """
    chain, plan = route.chain, route.plan
    v, left, halts = chain.node[x], by_node(chain, wait, wait_high), halting(chain, halt)
    factors = new_factors(plan)
    counts = np.zeros(len(chain.head), np.complex128)

    last, risk, plain, leaps = GOING, 0.0, 0.0, 0
    burst, aimed = 1 + price // 8, False
    while last == GOING:
        if burst:
            v, last, budget = _step(dice, chain, v, left, halts, budget, counts, burst)
            plain += burst
        patience -= burst + price
        if last != GOING:
            break
        if patience < 0:
            last = EXHAUSTED
            break

        stop, leaps = halts.copy(), leaps + 1
        safe, odds, soonest = size_leap(chain, plan, factors, v, stop, left, budget.real)
        aimed = soonest != v and not aimed
        if aimed:  # go there first: from its own node, one leap can use up a limit exactly
            stop[soonest] = True
            safe, odds, soonest = size_leap(chain, plan, factors, v, stop, left, budget.real)
        most = complex(safe)
        if left[v] != 0 and not less(most, left[v]):
            most = add(left[v], -1 + 0j)
        before = budget
        if most != 0:
            risk += odds
            leap, final = draw_excursions(dice, chain, plan, factors, v, most)
            last, budget = _book(chain, leap, left, halts, budget, counts)
            if final != v and not stop[final]:
                last = OVERSHOT
            v = final
        if left[v] == 1:
            burst = 1
        else:
            burst = price if most == 0 or (not aimed and add(before, -budget).real < price) else 0

    filled = by_node(chain, filled, filled_high)
    tails = draw_tails(dice, chain, plan, factors, counts, last, filled, m) if last >= 0 else counts
    roundings = _surprises(chain, counts) * (len(left) + 1)
    return by_edge(chain, counts, tails, last, out), plain, leaps, roundings, risk


@kernel
def _surprises(chain: Chain, counts: Array) -> float:
    """How often a node was left by any arc but its likeliest."""
    surprises = 0.0
    for v in range(len(chain.pair)):
        likeliest = chain.first[v]
        for arc in range(chain.first[v], chain.first[v + 1]):
            if chain.prob[arc] > chain.prob[likeliest]:
                likeliest = arc
        surprises += add(total(counts[chain.first[v] : chain.first[v + 1]]), -counts[likeliest]).real
    return surprises


@kernel
def _book(
    chain: Chain, leap: Array, left: Array, halts: Array, budget: Count, counts: Array
) -> tuple[int, Count]:
    """Add a leap to ``counts`` and take it from the limits. Returns any arc into a halt, and the budget."""
    last, overshot = GOING, False
    for v in range(len(left)):
        visits = 0j
        for arc in range(chain.first[v], chain.first[v + 1]):
            counts[arc], visits = add(counts[arc], leap[arc]), add(visits, leap[arc])
            if leap[arc] != 0 and halts[chain.head[arc]]:
                last = arc
        if chain.pair[v] >= 0:
            budget = add(budget, -visits)
        if left[v] != 0:
            left[v] = add(left[v], -visits)
            overshot |= left[v].real <= 0
    return OVERSHOT if overshot or budget.real <= 0 else last, budget


@helper
def _step(
    dice: Dice, chain: Chain, v: int, left: Array, halts: Array, budget: Count, counts: Array, moves: int
) -> tuple[int, int, Count]:
    """Follow at most ``moves`` arcs. Returns the node, the last arc if the walk is over, and the budget."""
    taken = np.zeros(len(counts), np.complex128)
    room = np.zeros(len(left))  # too large to count down exactly only where it cannot run out
    for u in range(len(left)):
        room[u] = left[u].real
    time, last = budget.real, GOING
    for _ in range(moves):
        arc = pick_arc(chain, v, uniform(dice))
        taken[arc] += 1
        room[v] -= 1
        time -= chain.pair[v] >= 0
        if room[v] == 0 or time == 0 or halts[chain.head[arc]]:
            last = arc
            break
        v = chain.head[arc]
    return v, last, _book(chain, taken, left, halts, budget, counts)[1]
