"""Any agent, one step at a time, for a loop that the user drives."""

from collections import Counter, defaultdict
from typing import Unpack

import numpy as np

from verify.agents.load import AgentSpec, load_agent
from verify.agents.samples import Batch, Event, Transitions
from verify.agents.setting import Parameters
from verify.base.arithmetic import count_type
from verify.base.errors import InputError
from verify.claims.paper import Paper
from verify.mdp.core import MDP
from verify.mdp.load import load_mdp


class Online:
    """``act`` and ``observe``, with states and actions as indices. The MDP gives only sizes and rewards."""

    def __init__(
        self,
        mdp: MDP | str,
        agent: AgentSpec | None = None,
        *,
        seed: int = 0,
        paper: Paper | None = None,
        **parameters: Unpack[Parameters],
    ) -> None:
        mdp, kind = (load_mdp(mdp) if isinstance(mdp, str) else mdp).floats(), load_agent(agent, paper)
        self._setting = kind.configure(mdp, **parameters)
        self.agent = kind(self._setting)
        self._R, self._shift, self._rng = mdp.R, mdp.shift, np.random.default_rng(seed)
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

    def observe(self, x: int, a: int, reward: float, y: int) -> None:
        """When an episode ends, y is the first state of the next."""
        _check_index("state", x, self._setting.N)
        _check_index("action", a, self._setting.K)
        _check_index("next state", y, self._setting.N)
        reward = reward + self._shift if self._setting.learn_rewards else self._R[x, a]
        if self._filled[x, a] == 0:
            self._open[x, a].clear()
        self._open[x, a][y, reward] += 1
        self._since[x, a, y, reward] += 1
        self._filled[x, a] = (self._filled[x, a] + 1) % self._setting.m
        if self._wait[x, a] == 1:
            xs, actions, ys, rewards = map(np.array, zip(*self._since, strict=True))
            since = Transitions(xs, actions, ys, np.array(list(self._since.values())), rewards)
            self.agent.learn(Event(x, a, self._batch(x, a), since))
            self._since.clear()
            self._ask()
        elif self._wait[x, a]:
            self._wait[x, a] -= 1

    def _ask(self) -> None:
        self._policy = np.array(self.agent.policy(), dtype=float)
        self._wait = np.array(self.agent.wait(self._filled))

    def _batch(self, x: int, a: int) -> Batch:
        seen = self._open[x, a]
        (ys, rewards), counts = zip(*seen, strict=True), list(seen.values())
        succ, which = np.unique(ys, return_inverse=True)
        return Batch(succ, np.bincount(which, counts).astype(np.int64), np.average(rewards, weights=counts))


def _check_index(name: str, value: int, size: int) -> None:
    if not (isinstance(value, int | np.integer) and 0 <= value < size):
        raise InputError(f"the {name} must be an index from 0 to {size - 1}, not {value!r}")
