"""Keep the batches that a paper's instruments ask for."""

import numpy as np

from verify.agents.setting import Setting
from verify.base.numbers import Array
from verify.runs.traced.batches import Batches
from verify.runs.traced.instrument import instruments_of
from verify.runs.traced.trace import Belief, Watched


class Watching:
    def __init__(self, setting: Setting, batches: Batches, active: bool) -> None:
        self._watchers = [
            kind.watcher(setting) for kind in instruments_of(setting) if kind.watcher and active
        ]
        self._batches = batches
        self._began: dict[tuple[int, int], Belief] = {}  # for each open batch that is kept
        self._open = np.zeros(batches.filled.shape, dtype=bool)  # the same pairs, as a mask

    @property
    def wants(self) -> Array:
        """(N, K) the pairs whose next full batch must be noted."""
        wants = self._open
        for watcher in self._watchers:
            wants = wants | watcher.wants
        return wants

    def changed(self, old: Belief, new: Belief) -> None:
        for watcher in self._watchers:
            watcher.changed(old, new)

    def filled(self, t: int, x: int, a: int, belief: Belief, back: int = 0) -> list[Watched]:
        """Note that a batch has filled, and give it if it is kept. ``back`` is as in ``Batches.batch``."""
        began, is_kept = self._began.pop((x, a), None), False
        for watcher in self._watchers:
            is_kept |= bool(watcher.keeps(x, a, belief))
        self._open[x, a] = is_kept
        if is_kept:
            self._began[x, a] = belief
        return [Watched(t, x, a, self._batches.batch(x, a, back), began)] if began else []

    def unfilled(self) -> tuple[Watched, ...]:
        return tuple(
            Watched(None, x, a, self._batches.batch(x, a) if self._batches.filled[x, a] else None, belief)
            for (x, a), belief in self._began.items()
        )
