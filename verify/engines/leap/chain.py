"""The Markov chain that a policy makes of a kernel, on the states that it can reach.

Each pair that the policy may take is a *node*, and its edges are that node's *arcs*. A state with several
such pairs has one more node, which picks among them and takes no time. So every wait is a limit on one
node's visits.
"""

from typing import NamedTuple

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.compiling import helper, inlined

FOR_EVER = 1e60  # steps


class Chain(NamedTuple):
    node: Array  # (N,) where a walker in each state stands, or −1 if it cannot be reached
    state: Array  # (nodes,)
    pair: Array  # (nodes,) or −1 for a node that picks an action
    first: Array  # (nodes + 1,) node v owns the arcs first[v]:first[v + 1]
    head: Array  # (arcs,) the node that each arc leads to
    prob: Array  # (arcs,)
    cumulative: Array  # (arcs,) running sums of prob within each node
    dwell: Array  # (nodes,) the mean length of an unbroken run of visits, at most FOR_EVER
    edge: Array  # (arcs,) the kernel's edge, in increasing order, or −1 for the pick of an action


@helper
def build_chain(offsets: Array, succ: Array, prob: Array, policy: Array, x: int) -> Chain:
    N, K = policy.shape
    choices = _choices(offsets, succ, policy, x)
    node = np.full(N, -1)
    nodes = arcs = 0
    for y in range(N):
        if choices[y]:
            node[y] = nodes
            picks = choices[y] > 1
            nodes += choices[y] + picks
            arcs += choices[y] * picks
            for a in range(K):
                if policy[y, a] > 0:
                    arcs += offsets[y * K + a + 1] - offsets[y * K + a]

    state, pair, first = np.full(nodes, -1), np.full(nodes, -1), np.full(nodes + 1, 0)
    head, edge, weight = np.full(arcs, -1), np.full(arcs, -1), np.zeros(arcs)
    v = arc = 0
    for y in range(N):
        if choices[y] > 1:
            for a in range(K):
                if policy[y, a] > 0:
                    head[arc], weight[arc] = v + 1 + arc - first[v], policy[y, a]
                    arc += 1
            state[v], first[v + 1] = y, arc
            v += 1
        for a in range(K):
            if choices[y] and policy[y, a] > 0:
                for e in range(offsets[y * K + a], offsets[y * K + a + 1]):
                    head[arc], weight[arc], edge[arc] = node[succ[e]], prob[e], e
                    arc += 1
                state[v], pair[v], first[v + 1] = y, y * K + a, arc
                v += 1

    cumulative, dwell = np.zeros(arcs), np.zeros(nodes)
    for v in range(nodes):
        running = onward = 0.0
        for arc in range(first[v], first[v + 1]):
            running += weight[arc]
            onward += weight[arc] * (head[arc] != v)
            cumulative[arc] = running
        dwell[v] = min(running / onward, FOR_EVER)
        for arc in range(first[v], first[v + 1]):
            weight[arc] /= running
            cumulative[arc] /= running
    return Chain(node, state, pair, first, head, weight, cumulative, dwell, edge)


@inlined
def pick_arc(chain: Chain, v: int, uniform: float) -> int:
    """Unsigned indices spare the test for a negative one, which would lengthen every step."""
    arc = chain.first[np.uint64(v)]
    size = chain.first[np.uint64(v + 1)] - arc
    while size > 4:
        half = size >> 1
        arc += half * (chain.cumulative[np.uint64(arc + half - 1)] <= uniform)
        size -= half
    for other in range(arc, arc + size - 1):
        arc += chain.cumulative[np.uint64(other)] <= uniform
    return arc


@helper
def _choices(offsets: Array, succ: Array, policy: Array, x: int) -> Array:
    """(N,) how many actions the policy may take in each state that it can reach from x, and 0 elsewhere."""
    N, K = policy.shape
    choices, queue, seen = np.full(N, 0), np.full(N, x), np.full(N, 0)
    seen[x] = 1
    done, found = 0, 1
    while done < found:
        y = queue[done]
        done += 1
        for a in range(K):
            if policy[y, a] > 0:
                choices[y] += 1
                for e in range(offsets[y * K + a], offsets[y * K + a + 1]):
                    if not seen[succ[e]]:
                        seen[succ[e]] = 1
                        queue[found] = succ[e]
                        found += 1
    return choices
