"""The checks bite: each bug below is caught by a named claim or oracle, which passes without it."""

import inspect
import math
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from lemmas.mormax import constants, eq_3, examples, lemma_3
from lemmas.mormax.agent import Mormax
from lemmas.mormax.instruments.nice_set import NiceSet
from lemmas.mormax.repairs import fresh, listing
from lemmas.mormax.repairs.fresh_agent import MormaxFresh
from lemmas.mormax.trap import arithmetic
from tests.lemmas.mormax.known import REFUTED
from tests.oracles import agreement
from tests.oracles.cases import history, small_case, tiny_case, walked
from verify import Batch, Bracket, Setting, audit, example, replay
from verify.agents.model import Model
from verify.audits.loading import load_claims
from verify.claims.trial import trial
from verify.domains import attempt
from verify.engines import step
from verify.runs.traced.batches import Batches
from verify.runs.traced.brackets import Brackets
from verify.runs.traced.span import Span
from verify.runs.traced.watching import Watching

CLAIMS = {claim.id: claim for claim in load_claims("lemmas.mormax")}
BUGS, CATCHERS = [], set()


def by_claim(id, mdp, sizes=(None,), **parameters):
    """A check that says whether the claim is violated at any m of ``sizes``, on any of six seeds.

    Otherwise it must have held, so that passing is not vacuous. ``mdp`` may be a whole example.
    """

    def fails():
        states = set()
        for m, seed in product(sizes, range(6)):
            case = example(mdp, **{"m": m} | parameters) if isinstance(mdp, str) else mdp
            scenario = replace(case, seed=seed)
            states.add(trial(attempt(CLAIMS[id], scenario)).state)
            if "violated" in states:
                return True
        assert "held" in states and "error" not in states
        return False

    return id, fails


def by_audit(id, effort=0.1):
    def fails():
        verdict = audit(claims=replace(CLAIMS[id], readings=(), rests_on=()), effort=effort).verdicts[id]
        assert verdict in ("held", "refuted")
        return verdict == "refuted"

    return id, fails


def by_oracle(oracle, case=small_case, seeds=12):
    def fails():
        for seed in range(seeds):
            mdp, parameters = case(seed)
            run, path = walked(mdp, parameters, seed, 40, least_margin=True)
            try:
                oracle(run, history(mdp, parameters, path))
            except AssertionError:
                return True
        return False

    return f"oracle-{oracle.__name__}", fails


LISTING, NICE_SET, FAILURES = map(by_oracle, (agreement.listing, agreement.nice_set, agreement.failures))
BRACKETS = by_oracle(agreement.brackets, tiny_case, 6)


def plant(owner, name, check):
    """The decorated function takes the right ``owner.name`` and returns the wrong one."""

    def register(bug):
        BUGS.append(pytest.param(owner, name, bug, check[1], id=f"{bug.__name__}-{check[0]}"))
        CATCHERS.add(check[0])
        return bug

    return register


# In the agent.


@plant(Mormax, "learn", by_claim("monotone-values", "tight-cycle", gamma=0.5, vmax="tight"))
def no_line_17(learn):
    def wrong(self, event):
        self.adopt(event.x, event.a, event.batch)
        return learn(self, event)

    return wrong


@plant(Mormax, "learn", by_claim("rmax-special-case", "tight-cycle", gamma=0.5))
@plant(Mormax, "learn", by_claim("rmax-special-case.repaired", "tight-cycle", gamma=0.5))
@plant(Mormax, "learn", by_claim("failure-f2.repaired", "tight-cycle", gamma=0.5))
@plant(Mormax, "learn", by_claim("listing-residuals", "tight-cycle", gamma=0.5))
def line_17_rejects_ties(learn):
    def wrong(self, event):
        return learn(self, replace(event, batch=replace(event.batch, reward=event.batch.reward + 1e-9)))

    return wrong


@plant(Mormax, "wants", by_claim("update-count", "coin", gamma=0.5, epsilon=1, m=2, steps=300))
@plant(Mormax, "wants", by_claim("listing-trap", CLAIMS["listing-trap"].examples[0]))
def no_eps2_threshold(_):
    return lambda self: ~self.known | self.stale


@plant(Mormax, "wants", LISTING)
@plant(Mormax, "wants", by_claim("listing-wanted", "riverswim:n=3", gamma=0.9, m=20))
def no_second_look(_):
    return lambda self: ~self.known


@plant(Mormax, "learn", LISTING)
def qprev_is_never_set(learn):
    def wrong(self, event):
        accepted = learn(self, event)
        self.Qprev[:] = self.setting.vmax
        return accepted

    return wrong


@plant(Mormax, "__init__", by_claim("theorem-1.repaired", "riverswim:n=3", gamma=0.9))
@plant(Mormax, "__init__", by_claim("listing-theorem", "riverswim:n=3", gamma=0.9))
@plant(Mormax, "__init__", by_claim("near-optimality", "riverswim:n=3", gamma=0.9))
@plant(Mormax, "__init__", by_claim("eq-7.repaired", "riverswim:n=3", gamma=0.9))
@plant(MormaxFresh, "__init__", by_claim("fresh-theorem", "riverswim:n=3", gamma=0.9))
@plant(MormaxFresh, "__init__", by_claim("fresh-mistakes", "riverswim:n=3", gamma=0.9))
@plant(MormaxFresh, "__init__", by_claim("fresh-optimism", "riverswim:n=3", gamma=0.9))
def pessimistic_start(init):
    def wrong(self, s):
        init(self, s)
        self.Q[:], self.model = 0, Model.self_loops(s.N, s.K, 0.0)

    return wrong


@plant(Mormax, "__init__", by_claim("model-definition.repaired", "tight-cycle", gamma=0.5, vmax="tight"))
def unknown_pairs_pay_rmax(init):
    def wrong(self, s):
        init(self, s)
        self.model = Model.self_loops(s.N, s.K, s.rmax)

    return wrong


@plant(Mormax, "policy", by_claim("eq-6", "chain:n=3", gamma=0.5, m=20))
def the_policy_is_never_replanned(_):
    return lambda self: self.greedy(0 * self.Q)


@plant(Mormax, "learn", by_claim("nice-set-stable", "chain:n=3", gamma=0.5, m=100))
def updates_go_unreported(learn):
    return lambda self, event: learn(self, event) and None


@plant(MormaxFresh, "learn", by_claim("fresh-monotone", "coin", gamma=0.5, epsilon=1, m=2, steps=60))
@plant(MormaxFresh, "learn", by_claim("fresh-drops", "coin", gamma=0.5, epsilon=1, m=2, steps=60))
@plant(MormaxFresh, "learn", by_claim("fresh-adoptions", "coin", gamma=0.5, epsilon=1, m=2, steps=600))
def every_attempt_is_adopted(learn):
    def wrong(self, event):
        self.adopt(event.x, event.a, event.batch)
        self.changed[:] = True
        learn(self, event)
        return True

    return wrong


@plant(MormaxFresh, "learn", by_claim("fresh-attempts", "coin", gamma=0.5, epsilon=1, m=2, steps=600))
def every_batch_is_an_attempt(learn):
    def wrong(self, event):
        self.changed[:] = True
        return learn(self, event)

    return wrong


@plant(MormaxFresh, "wants", by_claim("fresh-non-nice-visits", examples.UNLUCKY_FORK))
@plant(MormaxFresh, "wants", by_claim("fresh-residuals", examples.UNLUCKY_FORK))
def the_repair_never_tries_again(_):
    return lambda self: ~self.known


@plant(Batches, "batch", by_claim("sparse-space", "random:n=6,k=1,successors=6", gamma=0.9, m=2))
def a_batch_is_not_thrown_away(batch):
    seen = {}

    def wrong(self, x, a, back=0):
        new = batch(self, x, a, back)
        counts = seen.setdefault((self, x, a), np.zeros(len(self.filled), int))
        counts[new.succ] += new.counts
        return Batch(np.flatnonzero(counts), counts[counts > 0], new.reward)

    return wrong


@plant(Batches, "batch", by_claim("eq-7", "tight-cycle", gamma=0.5))
def a_batch_loses_its_reward(batch):
    return lambda self, *which: replace(batch(self, *which), reward=0.0)


# In the constants.


@plant(Setting, "H", by_claim("eq-4.repaired", "riverswim:n=3", m=10))
def H_halved(_):
    return property(lambda s: constants.H(s) // 2)


@plant(Mormax, "sample_size", by_claim("sample-size", "riverswim"))
def m_a_tenth_too_small(sample_size):
    return staticmethod(lambda s: sample_size(s) * 9 / 10)


@plant(MormaxFresh, "sample_size", by_claim("fresh-accuracy", "chain:n=3", gamma=0.5))
@plant(Mormax, "sample_size", by_claim("failure-f2", "chain:n=3", gamma=0.5))
@plant(Mormax, "sample_size", by_claim("failure-f", "chain:n=3", gamma=0.5))
@plant(Mormax, "sample_size", by_claim("listing-accuracy", "chain:n=3", gamma=0.5))
def m_lacks_a_square(sample_size):
    return staticmethod(lambda s: math.sqrt(sample_size(s)))


@plant(Setting, "delta1", by_claim("delta-budget.repaired", "riverswim"))
def delta1_lacks_a_square(_):
    return property(lambda s: constants.delta1(s) * s.N * s.K)


@plant(Setting, "eps2", by_claim("eq-8", "coin", gamma=0.99, epsilon=2, sizes=[100, None]))
def eps2_lacks_the_horizon(_):
    return property(lambda s: constants.eps2(s) / (1 - s.gamma))


# In the engine and the instruments.


@plant(step, "alias_tables", by_claim("lemma-2", "chain:n=3", gamma=0.5, m=100_000, steps=10**6))
def every_successor_is_as_likely(_):
    return lambda offsets, prob: (np.ones(len(prob)), np.arange(len(prob)))


@plant(NiceSet, "nice", by_claim("eq-5", "coin", gamma=0.5, epsilon=0.1, m=4))
def every_known_pair_is_nice(_):
    return lambda self, belief: belief.known


@plant(NiceSet, "nice", NICE_SET)
def nice_means_within_eps2(_):
    return lambda self, belief: belief.known & (self.run.miss(belief, belief.V) <= self.run.setting.eps2)


@plant(Brackets, "chance_of", by_claim("eq-3", "riverswim:n=3", gamma=0.5))
def escapes_look_one_step_ahead(escape):
    return lambda self, belief, near, pairs, H: escape(self, belief, near, pairs, 1)


@plant(Brackets, "chance_of", BRACKETS)
def an_update_is_no_escape(escape):
    return lambda self, belief, near, pairs, H: escape(self, belief, near[:0], pairs, H)


@plant(Brackets, "value", BRACKETS)
def the_policys_value_passes_for_the_agents(_):
    return lambda self, belief, near: self.final_value(belief)


@plant(Span, "mistakes", by_claim("footnote-2", "rare-state:q=0.5", gamma=0.5, epsilon=0.75, m=50))
def mistakes_are_judged_by_the_agents_hopes(_):
    def wrong(span):
        run = span._run
        return Bracket(*[span.count(run.optimal.V - run.setting.epsilon > span.belief.V)] * 2)

    return property(wrong)


@plant(Watching, "filled", FAILURES)
def F_looks_a_batch_too_early(filled):
    def wrong(self, t, x, a, belief, back=0):
        (watcher,) = self._watchers
        if watcher.wants[x, a]:
            self._began[x, a], watcher.wants[x, a] = belief, False
        return filled(self, t, x, a, belief, back)

    return wrong


@plant(Watching, "filled", FAILURES)
def F_takes_V_after_the_batch(filled):
    def wrong(self, t, x, a, belief, back=0):
        return [replace(watched, belief=belief) for watched in filled(self, t, x, a, belief, back)]

    return wrong


# In the statements.


@plant(lemma_3, "usual_bound", by_claim("lemma-3.repaired", examples.RARE_STATE))
def the_printed_bounds_missing_factor(bound):
    return lambda s, escapes: bound(s, escapes) * s.eps1 / s.vmax


@plant(eq_3, "escape", by_audit("eq-3.histories", effort=1))
def only_the_next_step_can_escape(escape):
    return lambda now, nice, steps: escape(now, nice, 1) if steps > 1 else escape(now, nice, steps)


@plant(fresh, "residuals", by_audit("fresh-unrolling"))
@plant(fresh, "residuals", by_audit("listing-unrolling"))
def residuals_are_left_out(residuals):
    return lambda *given: 0 * residuals(*given)


@plant(listing, "most_states", by_audit("listing-union"))
def twice_as_many_states(most):
    return lambda s: 2 * most(s)


@plant(listing, "SLACK", by_audit("listing-union"))
def a_slack_of_10_for_12(_):
    return 10


@plant(arithmetic, "growth", by_audit("trap-event"))
def each_level_is_a_third_as_wide(growth):
    return lambda m, d: growth(m, d) // 3


@plant(arithmetic, "is_large", by_audit("trap-event"))
def level_1_may_be_narrow(_):
    return lambda m, widths: widths[0] > m


@plant(arithmetic, "widths_within", by_audit("trap-states"))
def the_widths_divide_by_3_for_5(widths):
    return lambda N, m, d: widths(5 * N // 3, m, d)


@plant(arithmetic, "cost", by_audit("trap-loss"))
def the_costs_fall_by_4_for_8(_):
    return lambda i, d: Fraction(1, 4 ** (d - i))


@plant(arithmetic, "rho", by_audit("trap-loss"))
def one_more_power_of_m_is_marked(rho):
    return lambda m, widths: m * rho(m, widths)


def tighten(id, percent):
    """The audit, with no hint, must refute the claim once its bounds are cut to this share."""

    @plant(inspect.getmodule(CLAIMS[id].check), "at_most", by_audit(id))
    def tightened(at_most):
        return lambda measured, claimed, **more: at_most(measured, claimed * Fraction(percent, 100), **more)


for tight in ("lemma-4", "lemma-5.repaired", "non-nice-visits.repaired", "fresh-supermartingale"):
    tighten(tight, 90)
tighten("lemma-2.tails", 30)
tighten("listing-selection", 2)


def test_every_claim_that_holds_and_is_counted_catches_a_bug():
    counted = {id for id, claim in CLAIMS.items() if not claim.by_construction}
    # The bug that bound-order catches is in tests/search/test_closed_form.py.
    assert counted - CATCHERS == {*REFUTED, "theorem-1-order", "bound-order"}


@pytest.mark.parametrize(("owner", "name", "bug", "fails"), BUGS)
@pytest.mark.slow
def test_a_planted_bug_is_caught(owner, name, bug, fails, monkeypatch):
    assert not fails()
    monkeypatch.setattr(owner, name, bug(getattr(owner, name, None)), raising=owner is not Setting)
    assert fails()


def test_an_audit_of_a_faulty_agent_writes_a_witness_that_replays():
    class NoLine17(Mormax):
        learn = no_line_17(Mormax.learn)

    result = audit("tight-cycle", only=["monotone-values"], agent=NoLine17, gamma=0.5, vmax="tight")
    assert result.verdicts == {"monotone-values": "refuted"}
    witness = next(iter(result.witnesses.values()))
    assert replay(witness, agent=NoLine17).confirmed
