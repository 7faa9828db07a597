"""What a compiled walk hands back."""

from typing import TypeAlias

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.chain import Chain
from verify.engines.leap.compiling import helper

GOING, OVERSHOT, EXHAUSTED = -1, -2, -3  # in place of the last arc

# The edges taken, their counts, their tails, the last edge, and roughly how many steps that makes.
Outcome: TypeAlias = tuple[Array, Array, Array, int, float]


@helper
def by_edge(chain: Chain, counts: Array, tails: Array, last: int) -> Outcome:
    """From the chain's arcs to the kernel's edges. Overwrites ``counts`` and ``tails``."""
    edges, taken, steps = np.full(len(counts), 0), 0, 0.0
    for arc in range(len(counts)):
        if chain.edge[arc] >= 0 and counts[arc] != 0:
            edges[taken], counts[taken], tails[taken] = chain.edge[arc], counts[arc], tails[arc]
            steps += counts[taken].real
            taken += 1
    return edges[:taken], counts[:taken], tails[:taken], chain.edge[last] if last >= 0 else last, steps
