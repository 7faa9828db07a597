"""From a good guess at the positions in the stacks to those of the real walk (Friedrich and Levine's method).

Fix the base's position at k. The other positions are those of the walk on its return from k excursions if,
and only if, every node has been entered as often as left, and the last cards used form no cycle.
"""

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.chain import Chain
from verify.engines.leap.compiling import helper, kernel
from verify.engines.leap.counts import add
from verify.engines.leap.dice import Dice
from verify.engines.leap.stacks.piles import UNUSED, USED, Piles, is_full, peek, tally, turn


@helper
def excess_arrivals(chain: Chain, piles: Piles, start: int, base: int) -> Array:
    """(n,) how much more often each node was entered than left, for a walk from ``start`` to ``base``."""
    n = len(chain.pair)
    arrivals, excess = np.zeros(n, np.complex128), np.zeros(n)
    arrivals[start] += 1
    arrivals[base] -= 1
    for arc, v in enumerate(chain.head):
        arrivals[v] = add(arrivals[v], piles.counts[arc])
    for v in range(n):
        excess[v] = add(arrivals[v], -piles.position[v]).real
    return excess


@helper
def balance(dice: Dice, chain: Chain, piles: Piles, base: int, excess: Array) -> None:
    """Make the positions those of the real walk, unless the piles fill up first. Uses up ``excess``."""
    _even_out(dice, chain, piles, base, excess)
    _take_back_cycles(dice, chain, piles, base, np.full(len(excess), 0), np.full(len(excess), 0))
    tally(chain, piles)


@kernel
def _even_out(dice: Dice, chain: Chain, piles: Piles, base: int, excess: Array) -> None:
    """Send spare arrivals on by unused cards, and missing ones by taking used cards back, until they meet.

    The two kinds take turns, with ever longer moves. One that stood at a rare node would seldom be met.
    """
    reach, pile, idle = 4, UNUSED, 0
    while idle < 2:
        sign, idle = 1 if pile == UNUSED else -1, idle + 1
        for origin in range(len(excess)):
            while origin != base and sign * excess[origin] > 0:
                v, idle = origin, 0
                for _ in range(reach):
                    if is_full(piles):
                        return
                    excess[v] -= sign
                    v = chain.head[turn(dice, chain, piles, v, pile)]
                    excess[v] += sign
                    if v == base or sign * excess[v] <= 0:
                        break
        reach, pile = min(4 * reach, 2**40), 1 - pile


@kernel
def _take_back_cycles(dice: Dice, chain: Chain, piles: Piles, base: int, path: Array, mark: Array) -> None:
    """Wilson's algorithm, on the used piles. ``mark`` is 1 on the path being followed and 2 in the tree."""
    mark[base] = 2
    for origin in range(len(mark)):
        v, length = origin, 0
        while mark[v] != 2 and piles.top[v, USED] >= 0 and not is_full(piles):
            if mark[v] == 0:
                mark[v], path[length] = 1, v
                length += 1
                v = chain.head[peek(dice, chain, piles, v, USED)]
            else:
                while mark[v]:
                    length -= 1
                    mark[path[length]] = 0
                    turn(dice, chain, piles, path[length], USED)
        for i in range(length):
            mark[path[i]] = 2
