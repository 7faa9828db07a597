"""Each node's exits as a stack of cards, drawn only as far as they are looked at.

A node's cards lie in two piles, used and unused, which meet at its current position; beyond the unused pile
the stack is still undrawn. A pile is a list of *cells*. Each holds one card, or a *bag*: a run of cards
whose counts are drawn and whose order is not. Moving the position splits bags and forgets nothing, so it
may go either way, for any reason, without changing the stack's law.
"""

from typing import NamedTuple

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.chain import Chain, pick_arc
from verify.engines.leap.compiling import helper, inlined, kernel
from verify.engines.leap.counts import Count, add, less
from verify.engines.leap.dice import Dice, uniform
from verify.engines.leap.samplers import binomial, hypergeometric

USED, UNUSED = 0, 1


class Piles(NamedTuple):
    top: Array  # (n, 2) the top cell of each node's piles, or −1
    cells: Array  # (capacity, 2) the cell beneath; and the card's arc, or ~i for the bag at bags[i]
    bags: Array  # each bag's size, then its count of each of the node's arcs
    spent: Array  # (2,) how much of cells and of bags is taken
    counts: Array  # (arcs,) the used cards, apart from those in ``turned``
    turned: Array  # (arcs,) int64: used cards gained one at a time since the last ``tally``
    position: Array  # (n,) each node's sum of ``counts``


@helper
def new_piles(chain: Chain, cells: Array, bags: Array) -> Piles:
    n, arcs = len(chain.pair), len(chain.head)
    counts, position = np.zeros(arcs, np.complex128), np.zeros(n, np.complex128)
    return Piles(np.full((n, 2), -1), cells, bags, np.full(2, 0), counts, np.full(arcs, 0), position)


@inlined
def is_full(piles: Piles) -> bool:
    """Whether there may be no room to move every node once more."""
    needed = len(piles.counts) + len(piles.top)
    return piles.spent[0] + needed > len(piles.cells) or piles.spent[1] + needed > len(piles.bags)


@inlined
def peek(dice: Dice, chain: Chain, piles: Piles, v: int, pile: int) -> int:
    """The arc on the top card of one of v's piles, which must not be empty."""
    cell = piles.top[v, pile]
    if piles.cells[cell, 1] >= 0:
        return piles.cells[cell, 1]
    bags, bag = piles.bags, ~piles.cells[cell, 1]
    draw, slot, below = uniform(dice) * bags[bag].real, bag, 0.0
    for i in range(bag + 1, bag + 1 + chain.first[v + 1] - chain.first[v]):
        slot = i if below <= draw and bags[i].real > 0 else slot
        below += bags[i].real
    bags[bag], bags[slot] = add(bags[bag], -1 + 0j), add(bags[slot], -1 + 0j)
    if bags[bag].real == 0:
        piles.top[v, pile] = piles.cells[cell, 0]
    arc = chain.first[v] + slot - bag - 1
    _push(piles, v, pile, arc)
    return arc


@inlined
def turn(dice: Dice, chain: Chain, piles: Piles, v: int, pile: int) -> int:
    """Move the top card of one of v's piles to the other, and return its arc."""
    if piles.top[v, pile] < 0:  # The used pile is never empty here, so this is a card not yet drawn.
        arc = pick_arc(chain, v, uniform(dice))
        _push(piles, v, USED, arc)
    else:
        arc = peek(dice, chain, piles, v, pile)
        _shift(piles, v, pile)
    piles.turned[arc] += 1 if pile == UNUSED else -1
    return arc


@kernel
def tally(chain: Chain, piles: Piles) -> None:
    """Bring ``counts`` and ``position`` up to date."""
    for v in range(len(piles.top)):
        position = 0j
        for arc in range(chain.first[v], chain.first[v + 1]):
            piles.counts[arc] = add(piles.counts[arc], complex(piles.turned[arc]))
            piles.turned[arc] = 0
            position = add(position, piles.counts[arc])
        piles.position[v] = position


@inlined
def move(dice: Dice, chain: Chain, piles: Piles, v: int, cards: Count) -> None:
    """Move v's position forward by this many cards, or back if negative. A ``tally`` must follow."""
    bags, a0, degree = piles.bags, chain.first[v], chain.first[v + 1] - chain.first[v]
    pile, sign = (UNUSED, 1.0) if cards.real > 0 else (USED, -1.0)
    cards *= sign
    while cards.real > 0:
        cell = piles.top[v, pile]
        if cell >= 0 and piles.cells[cell, 1] >= 0:
            turn(dice, chain, piles, v, pile)
            cards = add(cards, -1 + 0j)
            continue
        if cell < 0 or less(cards, bags[~piles.cells[cell, 1]]):
            _new_bag(dice, chain, piles, v, pile, cards)
        bag = ~piles.cells[piles.top[v, pile], 1]
        for i in range(degree):
            piles.counts[a0 + i] = add(piles.counts[a0 + i], sign * bags[bag + 1 + i])
        cards = add(cards, -bags[bag])
        _shift(piles, v, pile)


@inlined
def _new_bag(dice: Dice, chain: Chain, piles: Piles, v: int, pile: int, cards: Count) -> None:
    """Put a bag of this size on a pile: split from the bag on top, or drawn afresh if the pile is empty."""
    bags, a0, degree = piles.bags, chain.first[v], chain.first[v + 1] - chain.first[v]
    cell, new = piles.top[v, pile], piles.spent[1]
    piles.spent[1] += degree + 1
    bags[new] = cards
    if cell < 0:
        rest = 0.0
        for i in range(degree):  # from the last arc back, so that the odds need no subtraction
            bags[new + 1 + i] = rest
            rest += chain.prob[a0 + i]
        for i in range(degree - 1, -1, -1):
            bags[new + 1 + i] = binomial(dice, cards, chain.prob[a0 + i], bags[new + 1 + i].real)
            cards = add(cards, -bags[new + 1 + i])
    else:
        old = ~piles.cells[cell, 1]
        others, bags[old] = bags[old], add(bags[old], -cards)
        for i in range(1, degree + 1):
            others = add(others, -bags[old + i])
            bags[new + i] = hypergeometric(dice, bags[old + i], others, cards)
            bags[old + i], cards = add(bags[old + i], -bags[new + i]), add(cards, -bags[new + i])
    _push(piles, v, pile, ~new)


@inlined
def _push(piles: Piles, v: int, pile: int, content: int) -> None:
    cell = piles.spent[0]
    piles.spent[0] += 1
    piles.cells[cell, 0], piles.cells[cell, 1], piles.top[v, pile] = piles.top[v, pile], content, cell


@inlined
def _shift(piles: Piles, v: int, pile: int) -> None:
    cell = piles.top[v, pile]
    piles.top[v, pile] = piles.cells[cell, 0]
    piles.cells[cell, 0], piles.top[v, 1 - pile] = piles.top[v, 1 - pile], cell
