from collections import Counter, defaultdict
from fractions import Fraction
from functools import partial

import numpy as np
import pytest

import verify
from lemmas.ucbvi import optimism, paper, regret
from lemmas.ucbvi.agent import UCBVI, DoublingUCBVI
from lemmas.ucbvi.instruments import Proof
from tests.lemmas.planted import Stubborn, searched, tighten
from tests.oracles.episodes import follow, staged_mdp
from verify import log, sqrt


class Listing:
    """It keeps every step, and counts them afresh for each episode."""

    def __init__(self, s, R, scale):
        self.s, self.R, self.scale, self.history = s, R, scale, []
        self.Q = defaultdict(lambda: s.horizon)

    def act(self, h, x):
        return max(range(self.s.K), key=lambda a: self.Q[h, x, a])

    def update(self, h, x, a, r, y):
        self.history.append((x, a, y))
        if h + 1 == self.s.horizon:
            self.plan()

    def plan(self):
        s, H, moves = self.s, self.s.horizon, Counter(self.history)
        L, V = log(5 * s.N * s.K * s.T / s.delta), [0] * s.N
        for h in reversed(range(H)):
            for (x, a), n in Counter(step[:2] for step in self.history).items():
                mean = sum(Fraction(moves[x, a, y], n) * V[y] for y in range(s.N))
                bonus = self.scale * 7 * H * L / sqrt(n)
                self.Q[h, x, a] = min(self.Q[h, x, a], H, self.R[x, a] + mean + bonus)
            V = [max(self.Q[h, x, a] for a in range(s.K)) for x in range(s.N)]


@pytest.mark.parametrize(("exact", "episodes"), [(False, 200), (True, 25)])
@pytest.mark.slow
def test_the_agent_is_the_listing(exact, episodes):
    mdp = verify.load_mdp("random:n=3")
    mdp = mdp.exact() if exact else mdp
    run = verify.run(mdp, "ucbvi:scale=0.005", horizon=3, steps=3 * episodes, seed=1)
    follow(run, mdp, Listing(run.setting, mdp.R, Fraction(1, 200)))


def test_at_the_paper_s_constants_q_first_falls_once_a_count_passes_49_l_squared():
    run = verify.run(verify.from_edges([(0, 0, 0, 1, 0)]), "ucbvi", horizon=1, steps=20_000)
    count = int(49 * np.log(5 * 20_000 / 0.1) ** 2)
    assert run.at(count).Q.item() == 1 > run.at(count + 1).Q.item()


class EveryEpisode(DoublingUCBVI):
    def wait(self, visits):
        return 0 * visits + 1


def test_the_doubling_variant_plans_as_ucbvi_does():
    mdp, options = verify.load_mdp("lock:n=3"), {"horizon": 4, "steps": 400}
    steps = verify.run(mdp, "ucbvi:scale=0.01", **options)
    leaps = verify.run(mdp, f"{__file__}:EveryEpisode:scale=0.01", **options)
    assert np.allclose(steps.Q, leaps.Q) and 0 < steps.regret == leaps.regret and steps.Q.min() < 1


@pytest.mark.slow
def test_the_counts_are_frozen_within_an_episode():
    run = verify.run(verify.from_edges([(0, 0, 0, 1, 1)]), horizon=4, steps=12, paper=paper)
    assert run.measure(Proof).inverse_roots == pytest.approx(4 / 4**0.5 + 4 / 8**0.5)


class Unclipped(UCBVI):
    def clip(self, backup, before):
        return backup


verdicts = partial(searched, "ucbvi")


@pytest.mark.slow
def test_every_claim_holds():
    found = verify.audit(paper="ucbvi", effort=0.05).verdicts
    assert len(found) == 10 and set(found.values()) == {"held"}


@pytest.mark.slow
def test_with_no_bonus_optimism_falls():
    found = verdicts("confidence", "optimism", agent="ucbvi:scale=0")
    assert found == {"confidence": "held", "optimism": "refuted"}


@pytest.mark.slow
def test_with_no_clipping_the_martingale_bound_falls_and_optimism_does_not():
    found = verdicts("bounded", "martingale", "optimism", agent=Unclipped, effort=1)
    assert found == {"bounded": "refuted", "martingale": "refuted", "optimism": "held"}


class Unmoved(UCBVI):
    def clip(self, backup, before):
        return before


class Halved(UCBVI):
    def clip(self, backup, before):
        return min(before, backup) / 2


class Miscounting(UCBVI):
    """It counts only a pair's first visit, or else it counts each as leading to state 0."""

    def start(self, s, scale=1, only_once=False):
        super().start(s, scale)
        self.only_once = only_once

    def update(self, h, x, a, r, y):
        if not (self.only_once and self.n[x, a]):
            self.n[x, a] += 1
            self.counts[x, a, y if self.only_once else 0] += 1


@pytest.mark.parametrize(
    ("agent", "id"),
    [
        ("Unmoved", "recursion"),
        ("Halved", "optimism.pathwise"),
        ("Miscounting", "confidence"),
        ("Miscounting:only_once=True", "pigeonhole.frozen"),
    ],
)
@pytest.mark.slow
def test_a_faulty_agent_breaks_the_step_that_it_should(agent, id):
    assert verdicts(id, agent=f"{__file__}:{agent}") == {id: "refuted"}


@pytest.mark.slow
def test_an_agent_that_never_learns_breaks_the_theorem():
    found = verify.audit(paper="ucbvi", only="theorem-1", agent=Stubborn, effort=0.05).verdicts
    assert found == {"theorem-1": "refuted"}


@pytest.mark.parametrize(("module", "id", "percent"), [(optimism, "width", 75), (regret, "pigeonhole", 90)])
def test_a_tightened_bound_falls(monkeypatch, module, id, percent):
    tighten(monkeypatch, module, percent)
    assert verdicts(id) == {id: "refuted"}


def test_stages_that_differ_are_outside_the_paper():
    assert verify.audit(staged_mdp(0), paper="ucbvi", only="optimism").verdicts == {"optimism": "vacuous"}
