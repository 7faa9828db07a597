"""Run an agent on an engine."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from verify.agents.agent import Agent, optimistic_model
from verify.agents.samples import Event
from verify.agents.setting import Setting
from verify.base.compiled import lean, suited
from verify.base.numbers import Array, is_exact
from verify.base.options import whole
from verify.base.work import spend
from verify.engines.base import STEP_LIMIT, Engine, Order, OutOfReach
from verify.engines.step import StepEngine
from verify.mdp.core import MDP
from verify.runs.runner import SHELVED, TRACE_SIZE
from verify.runs.traced.batches import Batches
from verify.runs.traced.classes import PolicyGraph
from verify.runs.traced.instrument import lookahead
from verify.runs.traced.limits import set_limits
from verify.runs.traced.packed import packed
from verify.runs.traced.shelf import Shelf
from verify.runs.traced.trace import NO_PAIRS, Belief, Record, Trace, Update, Watched, as_kept
from verify.runs.traced.watching import Watching


def margin_for(s: Setting) -> int:
    """Steps past which rewards are worth a millionth of ε at most, and no instrument looks."""
    reach = max(s.vmax, s.rmax / (1 - s.gamma))
    return max(lookahead(s), math.ceil(math.log(1e6 * reach / s.epsilon) / -math.log(s.gamma)))


def first_state(mdp: MDP, seed: int) -> tuple[int, np.random.Generator]:
    """A seed's first state, and the generator that its engine then uses."""
    rng = np.random.default_rng(whole("seed", seed, 10**38, least=0))
    below = mdp.start.astype(float).cumsum()
    return int((below / below[-1]).searchsorted(rng.random(), side="right")), rng


class Driver:
    """Iterate for the records of one run, which lasts ``steps`` steps or else until it is settled.

    A record also ends where the instruments need it to: before a pair could give the agent control within
    ``margin`` steps and, if it ``watches``, before a batch that a watcher wants is lost.
    """

    def __init__(
        self,
        mdp: MDP,
        agent: Agent,
        engine: Engine,
        x: int,
        steps: int | None,
        margin: int = 0,
        watches: bool = False,
    ) -> None:
        self._P, self._agent, self._engine, self._steps, self._margin = mdp.P, agent, engine, steps, margin
        self._batches = Batches(mdp, agent.setting)
        self._watching = Watching(agent.setting, self._batches, active=watches)
        self._blank = optimistic_model(agent.setting)
        self._shelf = Shelf()
        self._near, self._scratch = np.empty(mdp.R.size, np.int64), np.empty((2, mdp.N + 1), np.int64)
        self.t, self.x = 0, x
        self._work_of_a_walk = 60 + 3.5 * mdp.N + mdp.arithmetic.work(len(mdp.reward), 0.12)
        # A stretch tells a pair's last two batches apart, so a watched pair need stop only at its second full
        # one. On the step engine it stops at each, so that each is dated to the step.
        self._batches_a_walk = 1 if isinstance(engine, StepEngine) else 2
        self._no_classes = np.full(mdp.N, -1) if steps else None  # A run with a length goes on once settled.
        self.belief = self._consult(None)

    def __iter__(self) -> Iterator[Record]:
        while self.t != self._steps:
            watched = self._watching.wants
            order, near = self._order(watched, self._no_classes if self._steps else self._graph.labels)
            if order.halt[self.x]:
                return
            if self.t == STEP_LIMIT:
                raise OutOfReach(f"the run reached the limit of {STEP_LIMIT:.0e} steps")
            yield self._walk(order, near, watched)

    def trace(self, size: int = TRACE_SIZE) -> Trace:
        start, initial, records, stopped, shelf = self.x, self.belief, [], None, self._shelf
        most_shelved = SHELVED * size
        try:
            for record in self:
                records.append(record)
                if (size := size - record.size) < 0 or shelf.size > most_shelved:
                    raise OutOfReach(f"the trace is full, at {len(records):,} records")
                if shelf.fault:
                    raise OutOfReach(shelf.fault)
        except OutOfReach as reason:
            stopped = str(reason)
        labels = self._graph.labels
        is_settled = self._order(self._watching.wants, labels)[0].halt[self.x]
        forever = (labels == labels[self.x]).nonzero()[0] if is_settled else None
        unfilled, departure = self._watching.unfilled(), self._engine.departure
        return Trace(
            start, initial, tuple(records), self._margin, forever, unfilled, stopped, departure, shelf.size
        )

    def _order(self, watched: Array, labels: Any) -> tuple[Order, Array]:
        """That of the next walk, and the pairs that are near in it."""
        wait, filled = self._wait, self._batches.filled
        limits, halt = np.empty(wait.shape, wait.dtype), np.empty(len(wait), dtype=bool)
        found = suited(set_limits, wait)(
            labels, self._graph.soonest_returns, self._taken, wait, filled, watched,
            self._agent.setting.m, self._margin, self._batches_a_walk,
            limits, halt, self._near, self._scratch,
        )  # fmt: skip
        budget = (self._steps or STEP_LIMIT) - self.t
        near = self._near[:found].copy() if found else NO_PAIRS
        return Order(self.x, self._float_policy, limits, halt, budget, filled), near

    def _walk(self, order: Order, near: Array, watched: Array) -> Record:
        spend(self._work_of_a_walk)
        stretch, t, belief, K = self._engine.walk(order), self.t, self.belief, self._P.K
        x, a = divmod(pair := self._P.pair.item(stretch.last), K)
        was_awaited = self._wait.item(pair)
        steps, ended = self._batches.add(stretch, self._wait, watched)
        self._batches.since.append(small := packed(stretch, self._shelf))
        self.t, self.x = t + steps, self._P.succ.item(stretch.last)
        kept: list[Watched] = []
        update = None
        for p, back in ended:
            kept += self._watching.filled(self.t, p // K, p % K, belief, back)
        if was_awaited and not self._wait.item(pair):
            batch = self._batches.batch(x, a)
            accepted = self._agent.learn(Event(x, a, batch, self._batches.take_since()))
            self.belief = self._consult(belief)
            if accepted is not None:
                update = Update(self.t, x, a, batch, bool(accepted), self.belief)
            if self.belief is not belief:
                self._watching.changed(belief, self.belief)
        if not order.filled.item(pair):
            kept += self._watching.filled(self.t, x, a, self.belief)
        return Record(t, steps, order.x, small, belief, near, self.belief, update, tuple(kept))

    def _consult(self, old: Belief | None) -> Belief:
        """Ask the agent for its waits and its policy, and copy whatever has changed."""
        agent, filled = self._agent, self._batches.filled
        wait = np.array(agent.wait(filled.copy()), order="C")
        if wait.shape != filled.shape or wait.dtype.kind not in "iO" or wait.item(wait.argmin()) < 0:
            raise ValueError(
                f"the agent's waits must be whole numbers from 0 up, in the shape {filled.shape}"
            )
        self._wait = wait.astype(object if is_exact(wait) else filled.dtype, copy=False)
        if not (old and _are_equal(Q := old.Q, agent.Q)):
            Q = agent.Q.copy()
            if not (is_exact(Q) or np.count_nonzero(np.isfinite(Q)) == Q.size):
                raise FloatingPointError("the agent's Q is not finite")
        weights, model = agent.policy(), agent.model or self._blank
        known = old.known if old and _are_equal(old.known, agent.known) else agent.known.copy()
        policy = old.policy if old and _are_equal(self._weights, weights) else self._follow(weights)
        if old and Q is old.Q and known is old.known and policy is old.policy and model is old.model:
            return old
        return as_kept(Belief(self.t, Q, policy, known, model), old, self._shelf)

    def _follow(self, weights: Array) -> Array:
        """Switch to a new policy, and return its probabilities."""
        policy, taken = self._agent.setting.arithmetic.array(weights), np.empty(self._wait.shape, dtype=bool)
        if not (policy.shape == taken.shape and suited(_normalise, policy)(policy, taken)):
            raise ValueError("the agent's policy must give each state's actions weights from 0 up, not all 0")
        self._weights: Array = weights.copy()  # as the agent gave them
        self._taken, self._float_policy = taken, policy.astype(float)
        self._graph = PolicyGraph(self._P, taken, looks_back=self._margin > 0 and not self._agent.every_step)
        return policy


def _are_equal(old: Array, new: Array) -> bool:
    if is_exact(old) or old.dtype != new.dtype:
        return np.array_equal(old, new)
    return old.shape == new.shape and old.tobytes() == new.tobytes()


@lean
def _normalise(weights: Array, taken: Array) -> bool:
    """Make probabilities of each state's weights, and mark those above 0. Returns whether they were sound."""
    N, K = weights.shape
    for x in range(N):
        total = 0
        for a in range(K):
            if not weights[x, a] >= 0:
                return False
            taken[x, a], total = weights[x, a] > 0, total + weights[x, a]
        if not 0 < total < math.inf:
            return False
        for a in range(K):
            weights[x, a] /= total
    return True
