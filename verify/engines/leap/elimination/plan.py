"""The order in which to eliminate a chain's nodes, and the links that each elimination touches.

Eliminating k replaces every path i → k → j by a *link* i → j. With n nodes, three more are never
eliminated: a source (n) linked to every node, and two sinks, home (n + 1) and away (n + 2), to which every
node is linked. Weights on those links choose where walkers start and end, so one plan serves every leap
under a policy.

Links are numbered: the chain's arcs, then source → v, v → home and v → away for each v, then the rest.
"""

from typing import NamedTuple

import numpy as np

from verify.base.numbers import Array
from verify.engines.leap.chain import Chain
from verify.engines.leap.compiling import helper, kernel


class Plan(NamedTuple):
    order: Array  # (n,) the node eliminated in each round; empty if there are too many paths
    tail: Array  # (links,) the node that each link leaves
    head: Array  # (links,) the node that it enters
    loop: Array  # (n,) the link from each node to itself
    first_in: Array  # (n + 1,) round r removes the links ins[first_in[r]:first_in[r + 1]] into its node
    ins: Array
    first_out: Array  # (n + 1,) and likewise the links out of it
    outs: Array
    bypass: Array  # (paths,) round by round, for each link in and each link out, the link that replaces them
    starts: int  # source → v is link starts + v
    homes: int  # v → home is link homes + v, the source included
    aways: int  # v → away likewise


@helper
def build_plan(chain: Chain, max_paths: int) -> Plan:
    """Eliminate first the nodes with the fewest paths through them (Markowitz's rule)."""
    n, arcs = len(chain.pair), len(chain.head)
    starts, homes, aways = arcs, arcs + n, arcs + 2 * n + 1
    links = aways + n + 1
    tail, head = np.full(links + n, n), np.full(links + n, n)
    loop = np.full(n, -1)
    for v in range(n + 1):
        tail[homes + v], head[homes + v] = v, n + 1
        tail[aways + v], head[aways + v] = v, n + 2
    for v in range(n):
        head[starts + v] = v
        for arc in range(chain.first[v], chain.first[v + 1]):
            tail[arc], head[arc] = v, chain.head[arc]
            if head[arc] == v:
                loop[v] = arc
        if loop[v] < 0:
            loop[v], tail[links], head[links] = links, v, v
            links += 1

    # The links between distinct nodes are threaded into one list out of each node and one into it.
    top_in, top_out, degree_in, degree_out = np.full(n, -1), np.full(n, -1), np.full(n, 0), np.full(n, 0)
    next_in, next_out = np.full(len(tail), -1), np.full(len(tail), -1)
    for arc in range(arcs):
        i, j = tail[arc], head[arc]
        if i != j:
            next_out[arc], top_out[i], next_in[arc], top_in[j] = top_out[i], arc, top_in[j], arc
            degree_out[i] += 1
            degree_in[j] += 1

    order, first_in, first_out = np.full(n, -1), np.full(n + 1, 0), np.full(n + 1, 0)
    ins, outs, bypass = np.full(n, 0), np.full(n, 0), np.empty(16 * n, np.int32)
    gone, link_to = np.full(n, 0), np.full(n, 0)
    done = paths = threshold = 0
    while done < n:
        cheapest = 1 << 62
        for k in range(n):
            if gone[k]:
                continue
            cost = degree_in[k] * degree_out[k]
            if cost > threshold:
                cheapest = min(cheapest, cost)
                continue
            a0, b0 = first_in[done], first_out[done]
            a1, b1 = a0 + degree_in[k] + 1, b0 + degree_out[k] + 2
            size = (a1 - a0) * (b1 - b0)
            if paths + size > max_paths:
                return Plan(order[:0], tail, head, loop, first_in, ins, first_out, outs, bypass[:0], 0, 0, 0)
            ins, outs, bypass = _room(ins, a1), _room(outs, b1), _room(bypass, paths + size)
            if links + size > len(tail):
                tail, head = _room(tail, links + size), _room(head, links + size)
                next_in, next_out = _room(next_in, links + size), _room(next_out, links + size)
            _collect(top_in[k], next_in, tail, gone, degree_out, ins[a0:])
            _collect(top_out[k], next_out, head, gone, degree_in, outs[b0:])
            ins[a1 - 1], outs[b1 - 2], outs[b1 - 1] = starts + k, homes + k, aways + k
            gone[k] = 1

            for a in range(a0, a1):
                i = tail[ins[a]]
                if i < n:  # index i's links by their heads, and unthread the dead ones
                    link_to[i], link, top_out[i] = loop[i], top_out[i], -1
                    while link >= 0:
                        following = next_out[link]
                        if not gone[head[link]]:
                            link_to[head[link]], next_out[link], top_out[i] = link, top_out[i], link
                        link = following
                for b in range(b0, b1 - 2):
                    j = head[outs[b]]
                    link = link_to[j] if i < n else starts + j
                    if tail[link] != i or head[link] != j:
                        link, tail[links], head[links] = links, i, j
                        next_out[link], top_out[i], next_in[link], top_in[j] = (
                            top_out[i],
                            link,
                            top_in[j],
                            link,
                        )
                        degree_out[i] += 1
                        degree_in[j] += 1
                        links += 1
                    bypass[paths] = link
                    paths += 1
                bypass[paths], bypass[paths + 1] = homes + i, aways + i
                paths += 2
            order[done] = k
            done += 1
            first_in[done], first_out[done] = a1, b1
        threshold = cheapest + cheapest // 8 if cheapest < 1 << 62 else 0
    return Plan(
        order, tail[:links], head[:links], loop, first_in, ins, first_out, outs, bypass[:paths],
        starts, homes, aways,
    )  # fmt: skip


@kernel
def _collect(link: int, following: Array, far_end: Array, gone: Array, degree: Array, into: Array) -> None:
    """Copy out a threaded list's live links, and take each from the degree of its far end."""
    found = 0
    while link >= 0:
        if not gone[far_end[link]]:
            into[found] = link
            degree[far_end[link]] -= 1
            found += 1
        link = following[link]


@helper
def _room(array: Array, size: int) -> Array:
    if size <= len(array):
        return array
    larger = np.empty(2 * size, array.dtype)
    for i in range(len(array)):
        larger[i] = array[i]
    return larger
