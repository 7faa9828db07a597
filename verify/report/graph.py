"""Lay out a proof in columns: each claim stands to the left of all that it rests on."""

from collections.abc import Hashable
from graphlib import TopologicalSorter
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from verify.audits.records import Entry
from verify.report.proof import Proof

WIDTH, HEIGHT = 168, 42  # of a node
COLUMN, ROW, MARGIN = 232, 54, 12
SWEEPS = 8


class Node(NamedTuple):
    claim: Entry
    x: float  # of its top left corner
    y: float


class Edge(NamedTuple):
    user: str
    use: str
    step: str  # see ``Proof.step``
    path: str
    end: tuple[float, float]  # at the claim that is used


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[Edge]
    width: float
    height: float
    loose: float | None  # the y of a rule, below which the claims with no edges stand


def layout(proof: Proof, claims: list[Entry]) -> Graph:
    """These claims and all that they rest on. A repair is shown on the node of the claim that it repairs."""
    heads = [claim for claim in claims if claim.id not in proof.repairs]
    ids = [id for claim in heads for id in (claim.id, *proof.beneath(claim)) if id in proof.claims]
    uses = {id: _direct_uses(proof, id) for id in ids}
    column, routes = _columns(uses)
    y = _heights(column, routes)
    x = {place: MARGIN + COLUMN * i for place, i in column.items()}
    nodes = [Node(proof.claims[id], x[id], y[id] - HEIGHT / 2) for id in uses if id in column]
    edges = [
        Edge(user, use, proof.step(proof.claims[user], use), _curve(route, x, y), (x[use], y[use]))
        for (user, use), route in routes.items()
    ]
    bottom = max(y.values()) + HEIGHT / 2 + MARGIN if y else 0
    loose = [id for id in uses if id not in column]
    across = max(1 + max(column.values(), default=0), min(4, len(loose)))
    top = bottom + 34 if y else MARGIN
    nodes += [
        Node(proof.claims[id], MARGIN + COLUMN * (i % across), top + ROW * (i // across))
        for i, id in enumerate(loose)
    ]
    height = max(bottom, *(node.y + HEIGHT + MARGIN for node in nodes))
    return Graph(
        nodes, edges, COLUMN * (across - 1) + WIDTH + 2 * MARGIN, height, bottom if y and loose else None
    )


def _direct_uses(proof: Proof, id: str) -> list[str]:
    """An edge is left out if a longer way already leads to the same claim."""
    used = [proof.claims[use] for use in proof.claims[id].uses if use in proof.claims]
    further = {below for claim in used for below in proof.beneath(claim)}
    return [claim.id for claim in used if claim.id not in further]


Routes = dict[tuple[str, str], list[Hashable]]


def _columns(uses: dict[str, list[str]]) -> tuple[dict[Hashable, int], Routes]:
    """Each place's column, depth first, and the places along each edge: one in each column it spans."""
    depth = dict.fromkeys(uses, 0)
    for id in reversed(list(TopologicalSorter(uses).static_order())):
        depth |= {use: max(depth[use], depth[id] + 1) for use in uses[id]}
    column: dict[Hashable, int] = {}
    routes: Routes = {}
    stack = [(id, use) for id in reversed(uses) if not depth[id] for use in reversed(uses[id])]
    while stack:
        id, use = stack.pop()
        if use not in column:
            stack += [(use, below) for below in reversed(uses[use])]
        routes[id, use] = [id, *((id, use, i) for i in range(depth[id] + 1, depth[use])), use]
        column |= {place: i for i, place in enumerate(routes[id, use], depth[id])}
    return column, routes


def _heights(column: dict[Hashable, int], routes: Routes) -> dict[Hashable, float]:
    """Sweep to and fro, moving each place as near its neighbours' mean as the rest of its column allows."""
    links = [link for route in routes.values() for link in pairwise(route)]
    y = {place: float(i) for i, place in enumerate(column)}
    numbers = sorted(set(column.values()))
    for sweep in range(SWEEPS):
        for number in numbers[::-1] if sweep % 2 else numbers:
            places = [place for place in column if column[place] == number]
            wanted = {p: fmean(y[b if a == p else a] for a, b in links if p in (a, b)) for p in places}
            places.sort(key=lambda place: (round(wanted[place]) if sweep > 1 else 0, y[place]))
            sizes = np.array([ROW if isinstance(place, str) else ROW / 3 for place in places])
            offsets = sizes.cumsum() - sizes / 2
            fitted = isotonic_regression([wanted[place] for place in places] - offsets).x + offsets
            y |= zip(places, fitted.tolist(), strict=True)
    top = min(y.values(), default=0) - HEIGHT / 2 - MARGIN
    return {place: round(at - top) for place, at in y.items()}


def _curve(route: list[Hashable], x: dict[Hashable, int], y: dict[Hashable, float]) -> str:
    """An SVG path from the claim that is used to its user."""
    path = f"M{x[route[-1]]} {y[route[-1]]}"
    for right, left in pairwise(reversed(route)):
        start, end = x[right], x[left] + WIDTH
        path += f"H{start}h-14C{start - 40} {y[right]} {end + 24} {y[left]} {end} {y[left]}"
    return path
