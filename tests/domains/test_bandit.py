"""Claims about bandits: the law of a run, its witnesses, and what misuse is told."""

import math
import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from numpy.random import rand
from scipy.stats import chisquare, kstest, norm, sem

import verify
from tests.domains.bandits import played, try_of
from verify import at_most, claim
from verify.agents.load import load_agent
from verify.arithmetic.arithmetics import CHECKED
from verify.audits.explain import explain
from verify.audits.witness import Rejected, examine
from verify.claims.runner import EXTRAS
from verify.claims.scenario import Scenario
from verify.runs.stepwise import steps


@pytest.fixture
def uncompiled(monkeypatch):
    monkeypatch.setattr(steps, "machine_for", lambda *_: None)


class Fixed(verify.RandomAgent):
    def start(self, s, p=(0.5, 0.3, 0.0, 0.2)):
        self.p = np.array(p)

    def act(self):
        return self.p

    def update(self, a, paid):
        pass


class EveryLaw(Fixed):
    def start(self, s):
        self.sums, self.last = np.zeros(7), self.rng.random(size=2)

    def act(self):
        return self.last.argmax()

    def update(self, a, paid):
        self.last = self.rng.normal(self.last, 3.0)
        self.sums[0] += self.rng.random() + paid
        self.sums[1] += self.rng.uniform(-1, 3)
        self.sums[2] += self.rng.integers(5)
        self.sums[3] += self.rng.exponential(2.0)
        self.sums[4] += self.rng.gamma(0.3, 2)
        self.sums[5] += self.rng.beta(2, 3)
        self.sums[6] += self.rng.standard_normal()


@pytest.mark.slow
def test_one_seed_gives_one_run_compiled_in_plain_python_and_in_checked_numbers(request):
    given = {"rewards": [0.25, 0.5], "noise": 2, "seed": 5}
    compiled, checked = played(EveryLaw, 2, 60, **given), played(EveryLaw, 2, 60, CHECKED, **given)
    assert compiled.regret != played(EveryLaw, 2, 60, **given | {"seed": 6}).regret
    assert (compiled.at(20).arms == compiled.arms[:20]).all()
    request.getfixturevalue("uncompiled")
    for other in (checked, played(EveryLaw, 2, 60, **given)):
        assert (other.arms == compiled.arms).all() and other.sums.astype(float) == pytest.approx(
            compiled.sums
        )
    assert all(isinstance(x, Fraction) for x in checked.sums)


@pytest.mark.slow
def test_arms_and_rewards_have_their_laws():
    means = np.array([0.1, 0.5, 0.7, 1])
    run = played(Fixed, 4, 10**5, rewards=means, noise="bernoulli")
    assert run.pulls[2] == 0 and chisquare(run.pulls[[0, 1, 3]], [5e4, 3e4, 2e4]).pvalue > 1e-3
    assert set(run.paid) == {0, 1} and run.regret == pytest.approx(run.pulls @ (1 - means))
    for a in (0, 1, 3):
        assert abs((own := run.paid[run.arms == a]).mean() - means[a]) <= 4 * sem(own)
    run = played(Fixed, 4, 10**4, rewards=means, noise=3)
    assert kstest((run.paid - means[run.arms]) / 3, "norm").pvalue > 1e-3


def test_the_rows_of_a_table_share_the_rounds(uncompiled):
    run = played(Fixed, 2, 5, losses=[[1, 0], [0.25, 1]], p=(1.0, 0.0))
    assert run.paid.tolist() == [1, 1, 1, 0.25, 0.25] and run.optimal.Q.tolist() == [3.5, 2]
    assert (run.regret, run.optimal.V) == (1.5, 2)
    assert played(Fixed, 2, 5, rewards=[[1, 0], [0.25, 1]], p=(0.0, 1.0)).regret == 1.5


@pytest.mark.parametrize(
    ("noise", "tilt", "fails", "chance"),
    [
        ("bernoulli", 3, lambda paid: paid.min() == 1, 0.01**2),
        (1, 3, lambda paid: paid.mean() > 3.01, norm.sf(3 * math.sqrt(2))),
    ],
)
@pytest.mark.slow
def test_weights_undo_the_leaning(noise, tilt, fails, chance):
    weights = []
    for seed in range(500):
        tried = try_of(
            Fixed, 2, 2, seed=seed, tilts=[[0, tilt], [-1, 1, 5]], is_weighted=True, left_out=EXTRAS
        )
        run = tried.case().play(rewards=[0.5, 0.01], noise=noise, p=(0.999, 0.001))
        weights.append(math.exp(tried.log_weight()) * (run.pulls[1] == 2 and fails(run.paid)))
    assert np.mean(weights) == pytest.approx(chance * 0.001**2, rel=0.3, abs=0)


@claim("never-thrice", domain="bandit", agent=Fixed)
def never_thrice(case):
    verify.require(case.setting.K == 2, "two arms")
    run = case.play(rewards=[1, 1 / 1000], noise="bernoulli", p=(1 - 1e-6, 1e-6))
    yield at_most(run.paid[run.arms == 1].sum(), 2)


@pytest.mark.slow
def test_the_search_finds_a_path_that_chance_never_would_and_it_replays():
    result = verify.audit(claims=never_thrice)
    (witness,) = result.witnesses.values()
    assert verify.replay(witness, claims=never_thrice).confirmed
    assert len(witness["evidence"]["draws"]) == 2 * witness["case"]["parameters"]["T"]


def test_a_path_has_the_probability_of_its_arms_and_rewards():
    scenario = Scenario(parameters={"K": 2, "T": 3}, choices=("0",) * 5)
    refutation = examine(never_thrice, scenario, {"kind": "path", "script": [], "draws": [1] * 6})
    assert refutation.log_probability == pytest.approx(3 * math.log(1e-6 * 1e-3))
    assert "arms (1, 1, 1)" in explain(refutation) and "paid (1, 1, 1)" in explain(refutation)


@pytest.mark.parametrize(
    ("draws", "words"),
    [
        ([0, 0, 1, 1, 1, 1], "entry 2 of the draws cannot"),
        ([2, 1, 1, 1, 1, 1], "entry 1 of the draws cannot"),
        ([1, 1, 1, 1, 1, 1.0], "entry 6 of the draws cannot"),
        ([1] * 5, "draws end before"),
        ([1] * 7, "draws go on"),
        ([1] * 5 + [0], "not violated"),
    ],
)
def test_draws_that_cannot_happen_are_rejected(draws, words):
    scenario = Scenario(parameters={"K": 2, "T": 3}, choices=("0",) * 5)
    with pytest.raises(Rejected, match=words):
        examine(never_thrice, scenario, {"kind": "path", "script": [], "draws": draws})


def test_one_path_refutes_no_probability_and_no_mean():
    scenario = Scenario(parameters={"K": 2, "T": 3}, choices=("0",) * 5)
    for kind in ({"probability": lambda s: 1e-3}, {"expectation": True}):
        with pytest.raises(Rejected, match="not certain"):
            examine(replace(never_thrice, **kind), scenario, {"kind": "path", "script": [], "draws": [1] * 6})


@claim("posterior", domain="bandit", agent="thompson")
def posterior(case):
    run = case.play(rewards=case.real(0, 1, case.setting.K), noise="bernoulli")
    yield at_most(run.theta, 0.9)


@pytest.mark.slow
def test_a_witness_holds_the_agent_s_own_draws():
    (witness,) = verify.audit(claims=posterior).witnesses.values()
    assert "It drew" in verify.replay(witness, claims=posterior).text
    witness["evidence"]["draws"][0] = 1.5
    assert "entry 1 of the draws cannot" in verify.replay(witness, claims=posterior).text


@claim("root", domain="bandit", agent="ucb", expectation=True, up_to="logs", limits=["T"])
def root(case):
    s = case.setting
    run = case.play(rewards=case.real(0, 1, s.K), noise="bernoulli")
    yield at_most(run.regret, math.sqrt(s.K * s.T), ceiling=s.T)


@pytest.mark.slow
def test_a_rate_is_not_held_for_an_agent_that_never_learns():
    assert verify.audit(claims=root).verdicts == {"root": "held"}
    entry = verify.audit(claims=root, agent="ucb:L=1e30")["root"]
    assert entry["verdict"] == "vacuous" and "grows as the steps do" in str(entry)


def coin():
    return random.random()


class WithNumPy(Fixed):
    def update(self, a, paid):
        self.p = np.random.dirichlet(self.p)


class WithAName(Fixed):
    def update(self, a, paid):
        self.p[0] = rand()


class WithAHelper(Fixed):
    def act(self):
        return int(coin() < 0.5)


class DrawsInAct(Fixed):
    def act(self):
        return self.rng.integers(2)


class UnknownLaw(Fixed):
    def update(self, a, paid):
        self.rng.shuffle(self.p)


class NotRandom(verify.StepAgent):
    start, act, update = Fixed.start, Fixed.act, Fixed.update


class NoGenerator(NotRandom):
    def update(self, a, paid):
        self.p[0] = self.rng.random()


class TooMany(Fixed):
    def update(self, x, a, r, y):
        pass


def arm_of(agent):
    return agent.rng.integers(2)


class Sly(Fixed):
    def act(self):
        return arm_of(self)


@pytest.mark.parametrize(
    ("agent", "words"),
    [
        (WithNumPy, f"own, at line {WithNumPy.update.__code__.co_firstlineno + 1} of .*verify.RandomAgent"),
        (WithAName, "random numbers of its own"),
        (WithAHelper, f"of its own, at line {coin.__code__.co_firstlineno + 1}"),
        (DrawsInAct, "draws in act.*probabilities"),
        (UnknownLaw, "self.rng.shuffle.*may call random, uniform"),
        (NoGenerator, "has no self.rng.*verify.RandomAgent"),
        (TooMany, r"update\(self, a, r\)"),
    ],
)
def test_an_agent_is_told_how_to_draw(agent, words):
    with pytest.raises(verify.InputError, match=words):
        load_agent(agent)


@pytest.mark.parametrize(
    ("agent", "given", "words"),
    [
        ("ucb", {}, "just one of the two"),
        ("ucb", {"rewards": [0, 1, 1]}, "K arms"),
        ("ucb", {"rewards": [0, math.nan]}, "finite"),
        ("ucb", {"losses": [0, 1]}, r"case.play\(rewards=1 - losses\)"),
        ("exp3", {"rewards": [0, 1]}, "takes losses"),
        ("ucb", {"rewards": [0, 1], "noise": "poisson"}, 'noise must be "bernoulli"'),
        ("ucb", {"rewards": [0, 1], "noise": -1}, "standard deviation"),
        ("ucb", {"rewards": [0, 2], "noise": "bernoulli"}, "must lie from 0 to 1"),
        ("ucb-h", {"rewards": [0, 1]}, "does not play bandits: take exp3"),
        (Fixed, {"rewards": [0, 1], "p": (0.5, 0.6)}, "K probabilities that sum to 1"),
        (Fixed, {"rewards": [0, 1], "p": (1.5, -0.5)}, "K probabilities"),
        (Fixed, {"rewards": [0, 1]}, "K probabilities"),
        (NotRandom, {"rewards": [0, 1]}, "subclass of verify.RandomAgent"),
    ],
)
def test_misuse_is_told_what_to_write(agent, given, words, uncompiled):
    with pytest.raises(ValueError, match=words):
        _ = played(agent, 2, 5, **given).regret


@pytest.mark.slow
def test_a_draw_in_a_helper_of_act_is_noticed():
    with pytest.raises(verify.InputError, match="draws in act"):
        _ = played(Sly, 2, 5, rewards=[0, 1]).regret


def test_a_case_has_one_run_and_asks_for_nothing_after_it(uncompiled):
    case = try_of("ucb", 2, 5).case()
    case.play(rewards=[0, 1], noise=1)
    with pytest.raises(RuntimeError, match="play once"):
        case.play(rewards=[1, 0])
    with pytest.raises(RuntimeError, match="before the first"):
        case.real(0, 1)
    with pytest.raises(verify.InputError, match='domain="bandit"'):
        verify.run("chain", "ucb", steps=10)


def test_only_a_run_that_could_differ_has_chance(uncompiled):
    for agent, noise, has_chance in [
        ("ucb", None, False),
        ("ucb", 0, False),
        ("ucb", 1, True),
        ("thompson", None, True),
    ]:
        (tried := try_of(agent, 2, 5)).case().play(rewards=[0, 1], noise=noise)
        assert tried.has_chance == has_chance
