"""The scripted engine: it draws nothing, but feeds given stretches, having checked that they can happen."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from verify.base.kernel import Kernel
from verify.base.numbers import Array, count_type
from verify.engines.base import Order, Stretch


class ImpossibleScript(Exception):
    """No path of the MDP has these counts under this agent."""


class ScriptedEngine:
    """A stretch may end short of its limits, as where the engine that drew it stopped at each full batch."""

    departure = 0.0

    def __init__(self, P: Kernel, m: int, script: Sequence[Stretch]) -> None:
        self._P, self._m, self._script = P, m, script
        self.used = 0
        self.log_probability = 0.0  # of any one path that has the counts fed so far
        self.certain = True  # no step so far had an alternative

    def walk(self, order: Order) -> Stretch:
        if self.used == len(self._script):
            raise ImpossibleScript("the script ends before the run does")
        stretch, P = self._script[self.used], self._P
        self.used += 1
        if (
            fault := self._shape_fault(stretch)
            or self._limit_fault(order, stretch)
            or self._path_fault(order.x, stretch)
        ):
            raise ImpossibleScript(f"stretch {self.used} {fault}")
        pairs = P.pair[stretch.edges]
        chances = order.policy.ravel()[pairs] * P.prob[stretch.edges]
        self.log_probability += sum(
            int(n) * math.log(p) for n, p in zip(stretch.counts, chances, strict=True)
        )
        self.certain &= bool(
            (P.sizes[pairs] == 1).all() and ((order.policy[pairs // P.K] > 0).sum(1) == 1).all()
        )
        return stretch

    def _shape_fault(self, stretch: Stretch) -> str | None:
        edges, counts, tail = stretch.edges, stretch.counts, stretch.tail
        if not (
            len(edges) and edges[0] >= 0 and edges[-1] < len(self._P.succ) and (np.diff(edges) > 0).all()
        ):
            return "does not list edges of the MDP in order"
        if not ((counts > 0) & (tail >= 0) & (tail <= counts)).all():
            return "has a count out of range"
        if not (tail[edges == stretch.last] > 0).any():
            return "ends on an edge that is not in its last batch"
        return None

    def _limit_fault(self, order: Order, stretch: Stretch) -> str | None:
        P, visits, tails = self._P, Counter[int](), Counter[int]()
        for p, n, k in zip(P.pair[stretch.edges].tolist(), stretch.counts, stretch.tail, strict=True):
            visits[p] += int(n)
            tails[p] += int(k)
        final = int(P.pair[stretch.last])
        for p, n in visits.items():
            wait, filled = int(order.wait.flat[p]), int(order.filled.flat[p])
            if order.policy.flat[p] == 0:
                return "takes an action that the agent does not take"
            if order.halt[p // P.K] or 0 < wait <= n - (p == final) or visits.total() > order.budget:
                return "goes on past the step at which it must stop"
            if tails[p] != min(n, (filled + n - 1) % self._m + 1):
                return "has a last batch of the wrong size"
        return None

    def _path_fault(self, x: int, stretch: Stretch) -> str | None:
        """Counts make a path exactly when they balance, and the states' last exits form a tree (Euler)."""
        P, balance, entries = self._P, Counter[int](), defaultdict(list)
        sources = (P.pair[stretch.edges] // P.K).tolist()
        for z, y, n, k in zip(
            sources, P.succ[stretch.edges].tolist(), stretch.counts, stretch.tail, strict=True
        ):
            balance[z] += int(n)
            balance[y] -= int(n)
            if k > 0:  # only an edge of a pair's last batch can be the state's last exit
                entries[y].append(z)
        balance[x] -= 1
        balance[int(P.succ[stretch.last])] += 1
        if any(balance.values()) or x not in sources:
            return "does not leave each state as often as it enters"
        tree, todo = set(), [int(P.pair[stretch.last]) // P.K]
        while todo:
            tree.add(z := todo.pop())
            todo += [y for y in entries.pop(z, []) if y not in tree]
        return None if tree >= set(sources) else "is not one connected path"


def stretch_to_json(stretch: Any) -> dict[str, Any]:
    return {field.name: np.asarray(getattr(stretch, field.name)).tolist() for field in fields(Stretch)}


def stretch_from_json(data: dict[str, Any]) -> Stretch:
    if not len(data["edges"]) == len(data["counts"]) == len(data["tail"]):
        raise ValueError("a stretch's lists differ in length")
    counts = read_counts(data["counts"])
    return Stretch(
        read_indices(data["edges"]),
        counts,
        read_counts(data["tail"]).astype(counts.dtype),
        *read_indices([data["last"]]).tolist(),
    )


def read_counts(values: list[int]) -> Array:
    if not all(type(value) is int and value >= 0 for value in values):
        raise ValueError("a count is not a whole number")
    return np.array(values, dtype=count_type(sum(values)))


def read_indices(values: list[int], size: int = 2**62) -> Array:
    if not all(type(value) is int and 0 <= value < size for value in values):
        raise ValueError("an index is out of range")
    return np.array(values, dtype=np.int64)
