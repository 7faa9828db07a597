"""Run an agent on an engine."""

import math
from collections.abc import Iterator

import numpy as np

from verify.agents.agent import Agent, optimistic_model
from verify.agents.samples import Event
from verify.agents.setting import Setting
from verify.base.numbers import Array, is_exact
from verify.base.options import whole
from verify.base.work import spend
from verify.engines.base import STEP_LIMIT, Engine, Order, OutOfReach
from verify.engines.step import StepEngine
from verify.mdp.core import MDP
from verify.runs.runner import TRACE_SIZE
from verify.runs.traced.batches import Batches
from verify.runs.traced.classes import PolicyGraph
from verify.runs.traced.instrument import lookahead
from verify.runs.traced.packed import packed
from verify.runs.traced.trace import Belief, Record, Trace, Update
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
    ``margin`` steps, and before a batch that a watcher wants is lost. A margin of 0 turns both off.
    """

    def __init__(
        self, mdp: MDP, agent: Agent, engine: Engine, x: int, steps: int | None, margin: int
    ) -> None:
        self._P, self._agent, self._engine, self._steps, self._margin = mdp.P, agent, engine, steps, margin
        self._batches = Batches(mdp, agent.setting)
        self._watching = Watching(agent.setting, self._batches, active=margin > 0)
        self._blank = optimistic_model(agent.setting)
        self._nowhere = np.zeros(mdp.N, dtype=bool)
        self.t, self.x = 0, x
        self._work_of_a_walk = 60 + 3.5 * mdp.N + mdp.arithmetic.work(len(mdp.reward), 0.12)
        self._reserve: Array | int = margin  # visits to a state that take ``margin`` steps or more
        self._weights: Array = np.zeros(0)  # as the agent last gave them
        self._idle: Array | None = None  # the closed classes that the agent is done with
        self.belief = self._consult(None)

    def __iter__(self) -> Iterator[Record]:
        while self.t != self._steps:
            watched, halt = self._watching.wants, self._nowhere
            if self._idle is not None and (labels := self._settled_classes(watched)) is not None:
                halt = labels >= 0
                if halt[self.x]:
                    return
            if self.t == STEP_LIMIT:
                raise OutOfReach(f"the run reached the limit of {STEP_LIMIT:.0e} steps")
            far = self._wait > self._margin
            wait, room = self._wait - far * self._reserve, self._room(watched)
            np.copyto(wait, room, where=watched & ((wait == 0) | (room < wait)))
            budget = (self._steps or STEP_LIMIT) - self.t
            order = Order(self.x, self._float_policy, wait, halt, budget, self._batches.filled)
            yield self._walk(order, (self._awaited & ~far).ravel().nonzero()[0], watched)

    def trace(self, size: int = TRACE_SIZE) -> Trace:
        start, initial, records, stopped = self.x, self.belief, [], None
        try:
            for record in self:
                records.append(record)
                if (size := size - record.size) < 0:
                    raise OutOfReach(f"the trace is full, at {len(records):,} records")
        except OutOfReach as reason:
            stopped = str(reason)
        labels = self._settled_classes(self._watching.wants)
        forever = None if labels is None or labels[self.x] < 0 else np.flatnonzero(labels == labels[self.x])
        unfilled, departure = self._watching.unfilled(), self._engine.departure
        return Trace(start, initial, tuple(records), self._margin, forever, unfilled, stopped, departure)

    def _settled_classes(self, watched: Array) -> Array | None:
        """The closed classes in which neither the agent nor a watcher wants a pair."""
        return self._graph.quiet_classes(self._awaited | (watched & self._taken))

    def _room(self, watched: Array) -> Array:
        """(N, K) the visits that a watched pair may have in the next walk.

        A stretch tells a pair's last two batches apart, so the walk need stop only at its second full batch.
        But it must not pass the step at which the run settles. So in each class that the agent is done with,
        one pair stops it at the first. On the step engine all do, so that each is dated to the step.
        """
        m = self._agent.setting.m
        if isinstance(self._engine, StepEngine):
            return m - self._batches.filled
        room = 2 * m - self._batches.filled
        if self._idle is not None:
            pairs = (watched & self._taken).ravel().nonzero()[0]
            one_in_each = dict(zip(self._idle[pairs // self._P.K].tolist(), pairs.tolist(), strict=True))
            one_in_each.pop(-1, None)
            room.ravel()[list(one_in_each.values())] -= m
        return room

    def _walk(self, order: Order, near: Array, watched: Array) -> Record:
        spend(self._work_of_a_walk)
        stretch, t, belief, K = self._engine.walk(order), self.t, self.belief, self._P.K
        steps, ended = self._batches.add(stretch, self._wait, watched)
        self.t, self.x = t + steps, int(self._P.succ[stretch.last])
        kept = [self._watching.filled(self.t, p // K, p % K, belief, back) for p, back in ended]
        x, a = divmod(int(self._P.pair[stretch.last]), K)
        update = None
        if self._awaited[x, a] and self._wait[x, a] == 0:
            batch = self._batches.batch(x, a)
            accepted = self._agent.learn(Event(x, a, batch, self._batches.take_since()))
            self.belief = self._consult(belief)
            if accepted is not None:
                update = Update(self.t, x, a, batch, bool(accepted), self.belief)
            if self.belief is not belief:
                self._watching.changed(belief, self.belief)
        if self._batches.filled[x, a] == 0:
            kept.append(self._watching.filled(self.t, x, a, self.belief))
        return Record(
            t, steps, order.x, packed(stretch), belief, near, self.belief, update, tuple(filter(None, kept))
        )

    def _consult(self, old: Belief | None) -> Belief:
        """Ask the agent for its waits and its policy, and copy whatever has changed."""
        agent, filled = self._agent, self._batches.filled
        wait = np.array(agent.wait(filled.copy()), order="C")
        if wait.shape != filled.shape or wait.dtype.kind not in "iO" or wait.min() < 0:
            raise ValueError(
                f"the agent's waits must be whole numbers from 0 up, in the shape {filled.shape}"
            )
        self._wait = wait.astype(object if is_exact(filled) or is_exact(wait) else np.int64, copy=False)
        Q = old.Q if old and np.array_equal(old.Q, agent.Q) else agent.Q.copy()
        if not (is_exact(Q) or np.isfinite(Q).all()):
            raise FloatingPointError("the agent's Q is not finite")
        weights, model = agent.policy(), agent.model or self._blank
        known = old.known if old and np.array_equal(old.known, agent.known) else agent.known.copy()
        policy = old.policy if old and np.array_equal(self._weights, weights) else self._follow(weights)
        self._awaited = self._taken & (self._wait > 0)
        self._idle = None if self._steps else self._graph.quiet_classes(self._awaited)
        if old and Q is old.Q and known is old.known and policy is old.policy and model is old.model:
            return old
        return Belief(self.t, Q, policy, known, model)

    def _follow(self, weights: Array) -> Array:
        """Switch to a new policy, and return its probabilities."""
        valid = weights.shape == self._wait.shape and weights.min() >= 0 and weights.sum() < math.inf
        if not (valid and weights.any(axis=1).all()):
            raise ValueError("the agent's policy must give each state's actions weights from 0 up, not all 0")
        self._weights, self._taken = weights.copy(), np.ascontiguousarray(weights > 0)
        self._graph = PolicyGraph(self._P, self._taken)
        if self._margin and not self._agent.every_step:
            visits = -(-self._margin // self._graph.soonest_returns())
            self._reserve = visits.repeat(self._P.K).reshape(weights.shape)
        weights = self._agent.setting.arithmetic.array(weights)
        policy = weights / weights.sum(axis=1, keepdims=True)
        self._float_policy = np.ascontiguousarray(policy, dtype=float)
        return policy
