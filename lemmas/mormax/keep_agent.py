"""Mormax without line 20: an update is considered at the same moments, on all the pair's samples so far."""

from dataclasses import replace

import numpy as np

from lemmas.mormax.agent import Mormax
from verify import Batch, Event, Setting


class MormaxKeep(Mormax):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.edges = np.zeros(0, np.int64)  # (x·K + a)·N + y for each transition seen, increasing
        self.counts = np.zeros(0, object)
        self.paid = np.zeros(self.Q.shape, self.Q.dtype)  # each pair's rewards, summed

    def learn(self, event: Event) -> bool:
        self.keep(event)
        return super().learn(replace(event, batch=self.kept(event.x, event.a)))

    def keep(self, event: Event) -> None:
        steps = event.since
        new = (steps.x * self.setting.K + steps.a) * self.setting.N + steps.y
        unseen = np.setdiff1d(new, self.edges)
        places = self.edges.searchsorted(unseen)
        self.edges, self.counts = np.insert(self.edges, places, unseen), np.insert(self.counts, places, 0)
        np.add.at(self.counts, self.edges.searchsorted(new), steps.count.astype(object))
        np.add.at(self.paid, (steps.x, steps.a), steps.count.astype(self.paid.dtype) * steps.reward)

    def kept(self, x: int, a: int) -> Batch:
        first = (x * self.setting.K + a) * self.setting.N
        row = slice(*self.edges.searchsorted([first, first + self.setting.N]))
        counts = self.counts[row].copy()
        return Batch(self.edges[row] - first, counts, self.paid[x, a] / counts.sum())
