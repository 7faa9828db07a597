"""§3.1 of the paper defines the model otherwise than the listing builds it."""

from typing import Any

from verify import Agent, Event, Model, solve


class Restated:
    """An agent that acts and learns as ever, but shows the instruments §3.1's model and its values.

    That model holds each pair's last considered batch, or else a loop that pays Rmax.
    """

    def __init__(self, agent: Agent) -> None:
        self._agent, s = agent, agent.setting
        self.model = Model.self_loops(s.N, s.K, s.rmax)
        self.Q = solve(self.model.P, self.model.R, s.gamma).Q

    def learn(self, event: Event) -> bool | None:
        accepted, s = self._agent.learn(event), self._agent.setting
        if accepted is not None:
            self.model = self.model.with_row(event.x, event.a, event.batch)
            Q = solve(self.model.P, self.model.R, s.gamma).Q
            if abs(Q - self.Q).max() > s.tolerance:
                self.Q = Q
        return accepted

    def __getattr__(self, name: str) -> Any:
        return getattr(self._agent, name)
