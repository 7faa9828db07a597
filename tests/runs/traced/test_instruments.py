import math
from dataclasses import replace
from fractions import Fraction

import pytest

from tests.oracles import agreement
from tests.oracles.cases import history, tiny_case, walked
from tests.oracles.dense import evaluate
from tests.oracles.tree import Tree
from verify import from_edges, run
from verify.mdp.families import FAMILIES
from verify.runs.traced import brackets


@pytest.mark.parametrize(
    "fixed",
    [{}, {"ties": "random"}, {"reading": "escape"}, {"reading": "nice"}, {"reading": "model"}],
    ids=str,
)
def test_brackets_hold_the_history_tree(fixed):
    spans = []
    for seed in range(5 if "ties" in fixed else 10):
        mdp, parameters = tiny_case(seed, **fixed)
        result, path = walked(mdp, parameters, seed, 40, least_margin=True)
        agreement.brackets(result, history(mdp, parameters, path))
        spans += result.spans
    assert any(0 < span.mistakes.low == span.mistakes.high < math.inf for span in spans)
    assert any(0 < span.escape_steps.low == span.escape_steps.high < math.inf for span in spans)
    assert any(span.escape_steps.high == 0 for span in spans)


@pytest.mark.parametrize("seed", range(3))
def test_brackets_hold_the_history_tree_at_the_usual_margin(seed):
    mdp, parameters = tiny_case(seed, gamma=Fraction(1, 20), m=8)
    result, path = walked(mdp, parameters, seed, 40)
    assert result.setting.H < result.trace.margin < 8
    agreement.brackets(result, history(mdp, parameters, path))


def test_far_from_an_update_the_brackets_are_tight():
    result = run("riverswim", m=10_000, engine="step")
    far = [
        span for span, record in zip(result.spans, result.trace.records, strict=False) if not len(record.near)
    ]
    assert sum(span.steps for span in far) > 0.8 * result.steps
    for span in far:
        assert (span.escape.low == span.escape.high).all()
        assert (span.truncated_value.low == span.truncated_value.high).all()
        assert (span.value.high - span.value.low).max() <= 1e-6 * result.setting.epsilon


@pytest.mark.parametrize("ties", ["first", "random"])
@pytest.mark.parametrize("glance", [3, 12])
def test_a_glance_counts_the_mistakes_that_the_whole_margin_does(monkeypatch, ties, glance):
    def counted(many):
        monkeypatch.setattr(brackets, "MANY", many)
        copy = replace(result)
        counts = [span.mistakes for span in copy.spans]
        return counts, sum(what == "value" for *_, what in copy.brackets._recent)

    monkeypatch.setattr(brackets, "GLANCE", glance)
    result = run("random:n=8,k=3,successors=2", gamma=0.9, epsilon=0.1, ties=ties)
    (glanced, few), (followed, many) = counted(1), counted(math.inf)
    assert glanced == followed and few < many


def test_a_loss_is_counted_just_if_some_policy_can_lose_so_much():
    """In its one state the first action pays nothing, so to take it for ever loses 2."""
    arms = from_edges([(0, 0, 0, 1, 0), (0, 1, 0, 1, 1)])
    result = run(arms, "rmax", gamma=0.5, epsilon=0.1, m=1000)
    assert 950 < result.losing(1.999).low <= result.losing(1.999).high <= 1000
    assert result.losing(2.001) == (0, 0)


def test_a_settled_run_counts_for_ever_or_not_at_all():
    seen = set()
    for seed in range(60):
        mdp, parameters = tiny_case(
            seed, m=1 + seed % 3, epsilon=Fraction(1, 10), ties=["first", "random"][seed % 2]
        )
        result, path = walked(mdp, parameters, seed)
        naive, s = history(mdp, parameters, path), result.setting
        agent, ahead, tree = naive.last, naive.ahead(), Tree(naive.last, naive.P)
        assert set(result.trace.forever) == ahead
        for x in ahead:
            for a in agent.policy[x]:  # no later batch is ever considered
                later = agent
                for _ in range(2 * s.m):
                    later = later.after(x, a, x)
                assert later.updates == agent.updates
        V = evaluate(naive.P, agent.R, s.gamma, agent.policy)
        assert all(result.spans[-1].value.low[x] == V[x] == result.spans[-1].value.high[x] for x in ahead)
        errs = any(V[x] < naive.V_star[x] - s.epsilon for x in ahead)
        escapes = any(tree.escape(agent, x, s.H) > s.eps1 / s.vmax for x in ahead)
        assert [count == math.inf for count in (*result.mistakes, *result.escape_steps)] == [errs] * 2 + [
            escapes
        ] * 2
        assert result.F1 is escapes
        seen |= {("errs", errs), ("escapes", escapes)}
    assert len(seen) == 4


@pytest.mark.parametrize("family", FAMILIES)
def test_at_the_papers_m_the_brackets_are_narrower_than_one_percent(family):
    result = run(family)
    assert result.settled
    for low, high in result.mistakes, result.escape_steps:
        assert low <= high <= 1.01 * low
