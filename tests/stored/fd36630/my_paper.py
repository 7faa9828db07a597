"""An agent and two lemmas about it. Run: mormax audit --claims my_paper.py"""

from verify import Agent, Case, Checks, Event, Setting, at_most, claim, log


class MyAgent(Agent):
    """A pair is worth Vmax until it has m samples, which then become its model for ever."""

    @staticmethod
    def sample_size(s: Setting):
        return (s.vmax / (s.epsilon * (1 - s.gamma))) ** 2 * log(2 * s.N * s.K / s.delta)

    def wants(self):
        return ~self.known

    def learn(self, event: Event):
        self.known[event.x, event.a] = True
        self.adopt(event.x, event.a, event.batch)
        return True


@claim("unknown-steps", source="Lemma 1", agent=MyAgent, any_m=True, quantity="steps on unknown pairs")
def unknown_steps(case: Case) -> Checks:
    r"""At most $mNK$ steps take an unknown pair."""
    s = case.setting
    yield at_most(case.run.count(lambda belief: ~belief.known), s.m * s.N * s.K)


@claim("optimism", source="Lemma 2", agent=MyAgent, any_m=True, quantity="Q* − Q")
def optimism(case: Case) -> Checks:
    r"""Whatever $m$ is, $Q_t \ge Q^* - \varepsilon$ at every pair and every step."""
    run, s = case.run, case.setting
    for belief in run.beliefs:
        yield at_most(run.optimal.Q - belief.Q, s.epsilon, scale=s.vmax, where=f"t = {belief.t}")
