"""Any agent, one step at a time, for a loop that the user drives."""

from collections import Counter, defaultdict
from typing import Unpack

import numpy as np

from verify.agents.agent import Agent
from verify.agents.load import AgentSpec, load_agent
from verify.agents.samples import Batch, Event, Transitions
from verify.agents.setting import Parameters
from verify.base.errors import InputError
from verify.base.numbers import count_type
from verify.claims.paper import Paper
from verify.mdp.core import MDP, NO_ACTION
from verify.mdp.load import load_mdp

STAYS = 10  # events for each action, that an agent is given in a terminal state when an episode ends there


class Online:
    """``act`` and ``observe``, with states and actions as indices. The agent never sees the MDP's rows."""

    def __init__(
        self,
        mdp: MDP | str,
        agent: AgentSpec | None = None,
        *,
        seed: int = 0,
        paper: Paper | None = None,
        **parameters: Unpack[Parameters],
    ) -> None:
        mdp, kind = (mdp if isinstance(mdp, MDP) else load_mdp(mdp)).floats(), load_agent(agent, paper)
        if not issubclass(kind.cls, Agent):
            raise InputError(f"Online takes only a subclass of verify.Agent, which {kind.name} is not")
        self._setting = kind.configure(mdp, **parameters)
        self.agent = kind(self._setting)
        self._mdp, self._rng = mdp, np.random.default_rng(seed)
        self._filled = np.zeros(mdp.R.shape, count_type(self._setting.m))
        self._open: defaultdict[tuple[int, int], Counter] = defaultdict(Counter)  # of (successor, reward)
        self._since: Counter = Counter()
        self._ask()

    def act(self, x: int) -> int:
        _check_index("state", x, self._setting.N)
        actions = np.flatnonzero(self._policy[x])
        if len(actions) == 1:
            return int(actions[0])
        return int(self._rng.choice(len(self._policy[x]), p=self._policy[x] / self._policy[x].sum()))

    def observe(self, x: int, a: int, reward: float, y: int, terminated: bool = False) -> None:
        """A step that ends an episode leads where the MDP says: to a fresh start, or to a terminal state.

        Without ``terminated``, y is taken for an end if the MDP says that it can be nothing else.
        """
        _check_index("state", x, self._setting.N)
        _check_index("action", a, self._setting.K)
        _check_index("next state", y, self._setting.N)
        if terminated or self._must_be_an_end(x, a, y):
            y = self._after_the_end(x, a, y)
        self._count(x, a, reward, y, 1)
        if x != y and self._is_terminal(y):
            self._stay(y)

    def _must_be_an_end(self, x: int, a: int, y: int) -> bool:
        mdp = self._mdp
        return mdp.may_end is not None and mdp.may_end[x, a] and not (mdp.start[y] or y in mdp.P.row(x, a))

    def _after_the_end(self, x: int, a: int, y: int) -> int:
        if terminal := list(filter(self._is_terminal, self._mdp.P.row(x, a))):
            return y if y in terminal else terminal[-1]
        return int(self._rng.choice(self._mdp.N, p=self._mdp.start))

    def _is_terminal(self, x: int) -> bool:
        return self._mdp.actions[x][0] == NO_ACTION

    def _stay(self, x: int) -> None:
        """A loop leaves a terminal state at once, so the agent would never learn that it is worth nothing."""
        for _ in range(STAYS * self._setting.K):
            if not (wait := self._wait[x, a := self.act(x)]):
                return
            self._count(x, a, 0, x, int(min(wait, self._setting.m - self._filled[x, a])))

    def _count(self, x: int, a: int, reward: float, y: int, times: int) -> None:
        """The steps must fit in the pair's batch, and only the last may be an event."""
        reward = reward + self._mdp.shift if self._setting.learn_rewards else self._mdp.R[x, a]
        if self._filled[x, a] == 0:
            self._open[x, a].clear()
        self._open[x, a][y, reward] += times
        self._since[x, a, y, reward] += times
        self._filled[x, a] = (self._filled[x, a] + times) % self._setting.m
        if self._wait[x, a] == times:
            xs, actions, ys, rewards = map(np.array, zip(*self._since, strict=True))
            since = Transitions(xs, actions, ys, np.array(list(self._since.values())), rewards)
            self.agent.learn(Event(x, a, self._batch(x, a), since))
            self._since.clear()
            self._ask()
        elif self._wait[x, a]:
            self._wait[x, a] -= times

    def _ask(self) -> None:
        self._policy = np.array(self.agent.policy(), dtype=float)
        self._wait = np.array(self.agent.wait(self._filled))

    def _batch(self, x: int, a: int) -> Batch:
        seen = self._open[x, a]
        (ys, rewards), counts = zip(*seen, strict=True), np.array(list(seen.values()), self._filled.dtype)
        succ, which = np.unique(ys, return_inverse=True)
        np.add.at(totals := np.zeros(len(succ), counts.dtype), which, counts)
        return Batch(succ, totals, np.average(rewards, weights=counts.astype(float)))


def _check_index(name: str, value: int, size: int) -> None:
    if not (isinstance(value, int | np.integer) and 0 <= value < size):
        raise InputError(f"the {name} must be an index from 0 to {size - 1}, not {value!r}")
