"""Run an agent on an engine."""

import math
from collections.abc import Iterator

import numpy as np

from verify.agents.agent import Agent, optimistic_model
from verify.agents.samples import Event
from verify.agents.setting import Setting
from verify.base.arithmetic import Array, is_exact, rationals
from verify.base.options import whole
from verify.base.work import spend
from verify.engines.base import STEP_LIMIT, Engine, Order, OutOfReach
from verify.mdp.core import MDP
from verify.runs.classes import closed_classes
from verify.runs.instrument import lookahead
from verify.runs.tally import Tally
from verify.runs.trace import Belief, Record, Trace, Update
from verify.runs.watching import Watching

TRACE_SIZE = 10**8  # about how many numbers a trace may hold


def margin_for(s: Setting) -> int:
    """Steps past which rewards are worth a millionth of ε at most, and no instrument looks."""
    reach = max(s.vmax, s.rmax / (1 - s.gamma))
    return max(lookahead(s), math.ceil(math.log(1e6 * reach / s.epsilon) / -math.log(s.gamma)))


def first_state(mdp: MDP, seed: int) -> tuple[int, np.random.Generator]:
    """A seed's first state, and the generator that its engine then uses."""
    rng = np.random.default_rng(whole("seed", seed, 10**38, least=0))
    return int(rng.choice(mdp.N, p=mdp.start.astype(float))), rng


class Driver:
    """Iterate for the records of one run, which lasts ``steps`` steps or else until it is settled.

    A record also ends where the instruments need it to: when a pair comes within ``margin`` visits of
    giving the agent control, and at the full batches that a watcher wants. A margin of 0 turns both off.
    """

    def __init__(
        self, mdp: MDP, agent: Agent, engine: Engine, x: int, steps: int | None, margin: int
    ) -> None:
        self._P, self._agent, self._engine, self._steps, self._margin = mdp.P, agent, engine, steps, margin
        self._tally = Tally(mdp, agent.setting)
        self._watching = Watching(agent.setting, self._tally, active=margin > 0)
        self._blank = optimistic_model(agent.setting)
        self._nowhere = np.zeros(mdp.N, dtype=bool)
        self.t, self.x = 0, x
        self._work_of_a_walk = 110 + 3 * mdp.N + len(mdp.reward) * (3 if agent.setting.exact else 0.15)
        self._weights: Array = np.zeros(0)  # as the agent last gave them
        self._labels: Array | None = None  # the policy's closed classes, once they are needed
        self.belief = self._consult(None)

    def __iter__(self) -> Iterator[Record]:
        m, filled = self._agent.setting.m, self._tally.filled
        while self.t != self._steps:
            near = self._wait <= self._margin
            wait = self._wait - np.where(near, 0, self._margin)
            sooner = self._watching.wants & ((wait == 0) | (m - filled < wait))
            wait = np.where(sooner, m - filled, wait)
            halt = self._nowhere if self._steps else self._settled(wait > 0)
            if halt[self.x]:
                return
            if self.t == STEP_LIMIT:
                raise OutOfReach(f"the run reached the limit of {STEP_LIMIT:.0e} steps")
            budget = (self._steps or STEP_LIMIT) - self.t
            order = Order(self.x, self._float_policy, wait, halt, budget, filled)
            yield self._walk(order, np.flatnonzero(near & self._taken & (self._wait > 0)))

    def trace(self, size: int = TRACE_SIZE) -> Trace:
        start, initial, records, stopped = self.x, self.belief, [], None
        try:
            for record in self:
                records.append(record)
                if (size := size - record.size) < 0:
                    raise OutOfReach(f"the trace is full, at {len(records):,} records")
        except OutOfReach as reason:
            stopped = str(reason)
        settled = self._settled((self._wait > 0) | self._watching.wants)
        forever = np.flatnonzero(self._classes() == self._classes()[self.x]) if settled[self.x] else None
        unfilled, departure = self._watching.unfilled(), self._engine.departure
        return Trace(start, initial, tuple(records), self._margin, forever, unfilled, stopped, departure)

    def _walk(self, order: Order, near: Array) -> Record:
        spend(self._work_of_a_walk)
        stretch, t, belief = self._engine.walk(order), self.t, self.belief
        pairs, visits = self._tally.add(stretch)
        self.t, self.x = t + int(visits.sum()), int(self._P.succ[stretch.last])
        x, a = divmod(int(self._P.pair[stretch.last]), self._P.K)
        waited, wait = self._wait[x, a] > 0, self._wait.ravel()
        wait[pairs] = np.maximum(wait[pairs] - visits, 0)
        update = watched = None
        if waited and self._wait[x, a] == 0:
            batch = self._tally.batch(x, a)
            accepted = self._agent.learn(Event(x, a, batch, self._tally.take_since()))
            self.belief = self._consult(belief)
            if accepted is not None:
                update = Update(self.t, x, a, batch, bool(accepted), self.belief)
            if self.belief is not belief:
                self._watching.changed(belief, self.belief)
        if self._tally.filled[x, a] == 0:
            watched = self._watching.filled(self.t, x, a, self.belief)
        return Record(t, self.t - t, order.x, stretch, belief, near, self.belief, update, watched)

    def _consult(self, old: Belief | None) -> Belief:
        """Ask the agent for its waits and its policy, and copy whatever has changed."""
        agent, filled = self._agent, self._tally.filled
        wait = np.array(agent.wait(filled.copy()), order="C")
        if wait.shape != filled.shape or wait.dtype.kind not in "iO" or wait.min() < 0:
            raise ValueError(
                f"the agent's waits must be whole numbers from 0 up, in the shape {filled.shape}"
            )
        self._wait = wait.astype(object if filled.dtype == object else wait.dtype, copy=False)
        if not (is_exact(agent.Q) or np.isfinite(agent.Q).all()):
            raise FloatingPointError("the agent's Q is not finite")
        weights, model = agent.policy(), agent.model or self._blank
        if old is None:
            return Belief(0, agent.Q.copy(), self._follow(weights), agent.known.copy(), model)
        Q = old.Q if np.array_equal(old.Q, agent.Q) else agent.Q.copy()
        known = old.known if np.array_equal(old.known, agent.known) else agent.known.copy()
        policy = old.policy if np.array_equal(self._weights, weights) else self._follow(weights)
        if Q is old.Q and known is old.known and policy is old.policy and model is old.model:
            return old
        return Belief(self.t, Q, policy, known, model)

    def _follow(self, weights: Array) -> Array:
        """Switch to a new policy, and return its probabilities."""
        valid = weights.shape == self._wait.shape and weights.min() >= 0 and weights.sum() < math.inf
        if not (valid and weights.any(axis=1).all()):
            raise ValueError("the agent's policy must give each state's actions weights from 0 up, not all 0")
        self._weights, self._taken, self._labels = weights.copy(), weights > 0, None
        weights = rationals(weights) if self._agent.setting.exact else weights
        policy = weights / weights.sum(axis=1, keepdims=True)
        self._float_policy = np.ascontiguousarray(policy, dtype=float)
        return policy

    def _classes(self) -> Array:
        if self._labels is None:
            self._labels = closed_classes(self._P, self._taken)
        return self._labels

    def _settled(self, waited: Array) -> Array:
        """(N,) the states of the closed classes in which no pair is waited for."""
        busy = (waited & self._taken).any(axis=1)
        if busy.all():
            return self._nowhere
        labels = self._classes()
        quiet = np.ones(len(labels) + 1, dtype=bool)
        quiet[labels[busy]] = quiet[-1] = False
        return quiet[labels]
