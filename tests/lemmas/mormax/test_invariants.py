"""The invariant suite: the paper's invariants as Hypothesis properties, written with the public API alone.

Each property is shown to bite: it fails on an agent with a planted bug, and with its bound tightened.
"""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from scipy.stats import binom

import verify
from lemmas.mormax.agent import Mormax
from verify.strategies import mdps, parameters

# Hypothesis fails a property whose assumptions leave it no case.
PROPERTY = settings(
    max_examples=150,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
)


@st.composite
def cases(draw, batch_sizes=(None, 1, 2, 10)):
    """The arguments of a run. With m = None, it is the paper's."""
    mdp = draw(mdps())
    m, seed = draw(st.sampled_from(batch_sizes)), draw(st.integers(0, 1000))
    return {"mdp": mdp, "m": m, "seed": seed, **draw(parameters(mdp))}


def values_never_rise(case, agent=Mormax, share=1):
    run = verify.run(agent=agent, **case)
    assume(len(run.beliefs) > 1)
    for old, new in pairwise(run.beliefs):
        assert (share * old.V + run.setting.tolerance >= new.V).all()


@PROPERTY
@given(cases())
def test_values_never_rise(case):
    """§3.3: V_{t+1}(x) ≤ V_t(x)."""
    values_never_rise(case)


def updates_are_few(case, agent=Mormax, share=1):
    s = verify.run(agent=agent, steps=1, **case).setting
    run = verify.run(agent=agent, steps=200 * s.m, **case)  # An agent with a bug may never settle.
    assume(run.updates)
    assert len(run.updates) <= s.N * s.K * (share * s.vmax / s.eps2 + 1)


@PROPERTY
@given(cases())
def test_updates_are_few(case):
    """§3.3: there are at most NK(Vmax/ε₂ + 1) updates."""
    updates_are_few(case)


@st.composite
def cases_with_values(draw):
    """Lemma 2 is hardest on a V that is 0 in some states and Vmax in the rest."""
    case = draw(cases(batch_sizes=(1000, 10**6)))
    return case, np.array([draw(st.integers(0, 1)) for _ in range(case["mdp"].N)])


def first_rows_are_accurate(case_with_values, agent=Mormax, share=1):
    """The pairs' first batches are independent, so the misses are at most binomial, with the chance δ."""
    case, corner = case_with_values
    chancy = [tuple(pair) for pair in np.argwhere(np.isclose(case["mdp"].P @ corner, 0.5, atol=0.49))]
    assume(chancy)
    misses = []
    for i in range(30):
        run = verify.run(agent=agent, **case | {"seed": 30 * case["seed"] + i})
        s, firsts = run.setting, {(update.x, update.a): update for update in reversed(run.updates)}
        epsilon = share * s.vmax * math.sqrt(8 * math.log(2 / s.delta) / s.m)
        adopted = [pair for pair in chancy if pair in firsts and firsts[pair].accepted]
        assume(adopted or i)
        misses += [abs(run.miss(firsts[pair].after, s.vmax * corner)[pair]) >= epsilon for pair in adopted]
    assert binom.sf(sum(misses) - 1, 30 * len(chancy), s.delta) > 1e-6


@settings(PROPERTY, max_examples=30)
@given(cases_with_values())
def test_lemma_2(case_with_values):
    """Lemma 2: if m ≥ 8·Vmax²/ε²·ln(2/δ), then |(P − P̂)·V| < ε with probability 1 − δ."""
    first_rows_are_accurate(case_with_values)


class AcceptsEveryUpdate(Mormax):
    def learn(self, event):
        self.adopt(event.x, event.a, event.batch)
        return super().learn(event)


class HasNoThreshold(Mormax):
    def wants(self):
        return ~self.known | self.stale


class LearnsTooSoon(Mormax):
    def wait(self, filled):
        return np.minimum(super().wait(filled), np.where(self.known, self.setting.m, 10))


@pytest.mark.parametrize(
    ("holds", "strategy", "fault"),
    [
        (values_never_rise, cases(), {"agent": AcceptsEveryUpdate}),
        (values_never_rise, cases(), {"share": 0.999}),
        (updates_are_few, cases(), {"agent": HasNoThreshold}),
        (updates_are_few, cases(), {"share": 0.001}),
        (first_rows_are_accurate, cases_with_values(), {"agent": LearnsTooSoon}),
        (first_rows_are_accurate, cases_with_values(), {"share": 0.1}),
    ],
)
def test_each_property_fails_on_a_planted_bug_and_on_a_tightened_bound(holds, strategy, fault):
    @settings(PROPERTY, phases=[Phase.generate], report_multiple_bugs=False)
    @given(strategy)
    def faulty(case):
        holds(case, **fault)

    with pytest.raises(AssertionError):
        faulty()


def test_no_property_passes_on_no_cases():
    @PROPERTY
    @given(cases())
    def with_no_update(case):
        values_never_rise(case | {"steps": 1, "m": 5})

    with pytest.raises(Unsatisfiable):
        with_no_update()
