"""The way into a compiled walk, and the way out.

A count crosses as two int64s, and is high·2**52 + low. The high part is 0 unless the count needs it.
"""

from typing import TypeAlias

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.chain import Chain
from verify.engines.leap.compiling import helper
from verify.engines.leap.counts import add

GOING, OVERSHOT, EXHAUSTED = -1, -2, -3  # in place of the last arc
SHIFT = 52

# How many edges were taken, the last of them, and whether the counts have high parts.
Outcome: TypeAlias = tuple[int, int, bool]


@helper
def by_node(chain: Chain, low: Array, high: Array) -> Array:
    """From (N, K) counts to the chain's nodes. A node that picks an action gets 0."""
    counts = np.zeros(len(chain.pair), np.complex128)
    for v in range(len(counts)):
        if chain.pair[v] >= 0:
            x, a = chain.state[v], chain.pair[v] % low.shape[1]
            upper = add(complex(high[x, a] * 2.0**SHIFT), complex((low[x, a] >> 32) * 2.0**32))
            counts[v] = add(upper, complex(low[x, a] & 0xFFFFFFFF))
    return counts


@helper
def halting(chain: Chain, halt: Array) -> Array:
    """From an (N,) mask to the chain's nodes."""
    halts = np.full(len(chain.state), True)
    for v in range(len(halts)):
        halts[v] = halt[chain.state[v]]
    return halts


@helper
def by_edge(chain: Chain, counts: Array, tails: Array, last: int, out: Array) -> Outcome:
    """Fill the rows of ``out`` with the edges taken, their counts and tails, and the high parts of those."""
    steps, taken = 0.0, 0
    for arc in range(len(counts)):
        steps += counts[arc].real * (chain.edge[arc] >= 0)
    is_wide = steps >= 2.0**61
    for arc in range(len(counts)):
        if chain.edge[arc] >= 0 and counts[arc] != 0:
            out[0, taken] = chain.edge[arc]
            for row, count in ((1, counts[arc]), (2, tails[arc])):
                out[row + 2, taken] = high = np.floor(count.real / 2.0**SHIFT) * is_wide
                out[row, taken] = int(count.real - high * 2.0**SHIFT) + int(count.imag)
            taken += 1
    return taken, chain.edge[last] if last >= 0 else last, is_wide
