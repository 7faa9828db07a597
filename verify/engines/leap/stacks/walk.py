"""One walk through the stacks.

The stacks fix the whole walk, so the only task is to find the positions at which it ends. Newton's method
moves all of them at once, in rounds, and ``balance`` then makes them exact. Where it can, the walk takes the
node of the first limit as its base, whose last position is then known. Otherwise it aims just short of that
limit, with bisection if it is a rare node's, and takes the last steps one by one. A bad guess costs only
time.
"""

import math

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.chain import Chain
from verify.engines.leap.compiling import helper, kernel, quick_entry
from verify.engines.leap.counts import Count, add, less, remainder
from verify.engines.leap.dice import Dice
from verify.engines.leap.outcome import EXHAUSTED, GOING, Outcome, by_edge, by_node, halting
from verify.engines.leap.route import Route
from verify.engines.leap.stacks.balance import balance, excess_arrivals
from verify.engines.leap.stacks.mixing import corrections
from verify.engines.leap.stacks.piles import UNUSED, Piles, is_full, move, new_piles, tally, turn

MAX_ROUNDS = 2000
STAGE = 2.0  # the base stops this many roots short of its limit, so that most corrections go forward
LAST_STAGE = 200  # excursions, of which it takes all at once
RARE = 30  # steps for each node of the chain. A node that is entered less often than this is no base
IMBALANCE = 6.0  # the mean excess of a node at which cards are better turned one by one


@quick_entry
def walk(
    dice: Dice, route: Route, x: int, wait: Array, wait_high: Array, filled: Array, filled_high: Array,
    halt: Array, budget: Count, m: Count, out: Array, base: int, rate: Array, cells: Array, bags: Array,
    price: int,
) -> tuple[Outcome, float, float]:  # fmt: skip
    """Walk from state x until a limit is met.

    ``price`` is the number of plain steps that take as long as a round. With no base, all steps are plain,
    and only then may there be halts. Also returns bounds on the cards drawn one by one, and in bags.
    """
    chain = route.chain
    n, start, halts = len(chain.pair), chain.node[x], halting(chain, halt)
    wait, filled = by_node(chain, wait, wait_high), by_node(chain, filled, filled_high)
    if base >= 0:
        base = _first_limit(chain, rate, wait, budget, base)
        rate = _per_visit(rate, base)
    piles = new_piles(chain, cells, bags)
    last = _step(dice, chain, piles, start, base, wait, halts, budget, 0)
    near = max(1.0, price / _norm(rate))  # so few excursions are best stepped
    bagged = 0.0

    # The walk is known to end while the base's position is between these two.
    low, high = piles.position[base], 2.0**102 + 0j
    exact, stride, tolerance = True, 0.0, 0.0
    for _ in range(MAX_ROUNDS):
        if last != GOING or is_full(piles):
            break
        excess = excess_arrivals(chain, piles, start, base)
        visits = corrections(chain, base, rate, excess)
        ahead, distance = _aim(chain, piles, rate, visits, wait, budget, base)
        here = piles.position[base]
        stage = _next_stage(wait[base], here)
        if 0 < stage < min(ahead, add(high, -here).real) and (stage > near or not exact):
            exact, ahead, stride, tolerance = False, stage, stage, IMBALANCE * n
        elif exact:
            if distance == 0:
                high, ahead = here, np.floor(max(ahead, add(low, -here).real / 2))
            elif min(distance, stage, add(high, -here).real) > near:
                low, ahead = here, np.ceil(min(ahead, stage, add(high, -here).real / 2))
            else:
                last = _step(dice, chain, piles, base, base, wait, halts, budget, 4 * price)
                continue
            exact, stride, tolerance = False, abs(ahead), IMBALANCE * n
        elif abs(ahead) < stride / 4 and ahead < stage and not 0 < distance <= near:  # still converging
            ahead, stride = np.rint(ahead), abs(ahead)
        elif _norm(excess) > tolerance:
            ahead, tolerance = 0.0, 1.25 * tolerance
        else:
            balance(dice, chain, piles, base, excess)
            exact = True
            continue
        bagged += _move_all(dice, chain, piles, visits, rate, ahead, base, low)

    counts = piles.counts.copy()
    if last == GOING or is_full(piles):
        return by_edge(chain, counts, piles.counts, EXHAUSTED, out), 0.0, 0.0
    tails = _tails(dice, chain, piles, counts, filled, m)
    return by_edge(chain, counts, tails, last, out), float(piles.spent[0]), 2 * bagged


@kernel
def _first_limit(chain: Chain, rate: Array, wait: Array, budget: Count, otherwise: int) -> int:
    """The node that is expected to meet its limit first, unless that is a rare one."""
    steps = _norm(rate)
    soonest, first = budget.real / steps, otherwise
    for v in range(len(wait)):
        if 0 < wait[v].real < soonest * rate[v]:
            soonest, first = wait[v].real / rate[v], v
    return first if steps * chain.dwell[first] < RARE * len(wait) * rate[first] else otherwise


@helper
def _per_visit(rate: Array, base: int) -> Array:
    scaled = np.zeros(len(rate))
    for v in range(len(rate)):
        scaled[v] = rate[v] / rate[base]
    return scaled


@kernel
def _next_stage(wait: Count, position: Count) -> float:
    """How many excursions the base may go on by, all of which end before its own limit is met."""
    if wait == 0:
        return math.inf
    left = add(wait, -position).real - 1
    return left if left < LAST_STAGE else np.floor(left - STAGE * math.sqrt(left))


@kernel
def _move_all(
    dice: Dice, chain: Chain, piles: Piles, visits: Array, rate: Array, ahead: float, base: int, low: Count
) -> float:
    """Move each node by its ``visits`` and its share of ``ahead`` excursions. Returns the cards moved."""
    moved = 0.0
    for v in range(len(rate)):
        cards = complex(np.rint(visits[v] + ahead * rate[v]))
        least = add(low if v == base else 0j, -piles.position[v])
        move(dice, chain, piles, v, least if less(cards, least) else cards)
        moved += abs(cards.real)
    tally(chain, piles)
    return moved


@kernel
def _norm(values: Array) -> float:
    result = 0.0
    for value in values:
        result += abs(value)
    return result


@kernel
def _aim(
    chain: Chain, piles: Piles, rate: Array, visits: Array, wait: Array, budget: Count, base: int
) -> tuple[float, float]:
    """Where the first limit lies, the base's aside, in excursions, once each node has had these ``visits``.

    Returns a move that should end just short of it, and its expected distance, which is 0 if it lies behind.
    """
    n = len(wait)
    ahead = distance = math.inf
    all_visits = all_rates = 0.0
    for v in range(n + 1):
        if v == n:
            room, speed = budget.real - all_visits, all_rates
        elif chain.pair[v] < 0:
            continue
        else:
            budget = add(budget, -piles.position[v])
            all_visits, all_rates = all_visits + visits[v], all_rates + rate[v]
            if wait[v] == 0 or v == base:
                continue
            room, speed = add(wait[v], -piles.position[v]).real - visits[v], max(rate[v], 1e-100)
        grain = max(1.0, speed)  # the count's variance is about this times its mean
        margin = 4 * math.sqrt(grain * abs(room))
        if room > 0.5:
            ahead, distance = min(ahead, max(room - margin, room / 2) / speed), min(distance, room / speed)
        else:
            ahead, distance = min(ahead, (room - margin - grain) / speed), 0.0
    return ahead, distance


@helper
def _step(
    dice: Dice, chain: Chain, piles: Piles, v: int, base: int, wait: Array, halts: Array, budget: Count,
    moves: int,
) -> int:  # fmt: skip
    """Follow ``moves`` cards from v, and then go on to the base. Returns the last arc, if a limit is met."""
    room = np.zeros(len(wait))  # too large to count down exactly only where it cannot run out
    for u in range(len(wait)):
        if chain.pair[u] >= 0:
            room[u] = add(wait[u], -piles.position[u]).real
            budget = add(budget, -piles.position[u])
    time, last = budget.real, GOING
    while (moves > 0 or v != base) and not is_full(piles):
        arc = turn(dice, chain, piles, v, UNUSED)
        moves -= 1
        room[v] -= 1
        time -= chain.pair[v] >= 0
        if room[v] == 0 or time == 0 or halts[chain.head[arc]]:
            last = arc
            break
        v = chain.head[np.uint64(arc)]
    tally(chain, piles)
    return last


@helper
def _tails(dice: Dice, chain: Chain, piles: Piles, counts: Array, filled: Array, m: Count) -> Array:
    """(arcs,) the cards that are taken back in returning each node to the start of its latest batch."""
    tails = counts.copy()
    for v in range(len(filled)):
        visits = add(filled[v], piles.position[v])
        if chain.pair[v] >= 0 and less(m, visits):
            move(dice, chain, piles, v, add(-1 + 0j, -remainder(add(visits, -1 + 0j), m)))
            for arc in range(chain.first[v], chain.first[v + 1]):
                tails[arc] = add(counts[arc], -add(piles.counts[arc], complex(piles.turned[arc])))
    return tails
