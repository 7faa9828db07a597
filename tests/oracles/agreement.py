"""The named oracles. Each asserts that one part of a run is what the naive history of its path says."""

import math
from bisect import bisect_left, bisect_right
from fractions import Fraction

import numpy as np

from tests.oracles.cases import pairs
from tests.oracles.tree import Tree


def same(run, ours, theirs):
    """Equal in an exact run, and equal but for rounding in floats."""
    gap = abs(np.array(ours, dtype=object) - np.array(theirs, dtype=object))
    return np.max(gap, initial=0) <= (0 if run.setting.exact else 1e-12)


def beliefs_by_step(run):
    times = [belief.t for belief in run.beliefs]
    return [run.beliefs[bisect_right(times, t) - 1] for t in range(run.steps + 1)]


def listing(run, history):
    """The updates, and at every step Q, the policy and K_t."""

    def counts(batch):
        return tuple(np.bincount(batch.succ, batch.counts, run.mdp.N).astype(int).tolist())

    assert [(u.t, u.x, u.a, counts(u.batch), u.accepted) for u in run.updates] == list(history.last.updates)
    for t, belief in enumerate(beliefs_by_step(run)):
        agent = history.agents[t]
        assert same(run, belief.Q, history.Q[t])
        assert [np.flatnonzero(row).tolist() for row in belief.policy] == agent.policy
        assert pairs(belief.known) == agent.known


def nice_set(run, history):
    """L_t at every step, and |B|."""
    assert [pairs(run.nice(belief)) for belief in beliefs_by_step(run)] == history.nice[: run.steps + 1]
    if not run.settled:
        assert run.non_nice_visits == (len(history.B), math.inf)
    elif {(x, a) for x in history.ahead() for a in history.last.policy[x]} <= history.nice[-1]:
        assert run.non_nice_visits == (len(history.B),) * 2
    else:
        assert run.non_nice_visits == (math.inf, math.inf)


def failures(run, history):
    """The batches that F looks at and their misses, and whether F and F″ occur."""
    ends = [record.t + record.steps for record in run.trace.records]
    checks = [
        ((x, a, ends[bisect_left(ends, t)] if t else math.inf), miss)
        for (t, x, a), miss in history.checks().items()
        if t or run.settled
    ]
    ours = sorted(run.watched, key=lambda seen: (seen.x, seen.a))
    assert [(seen.x, seen.a, seen.t or math.inf) for seen in ours] == [key for key, _ in checks]
    assert same(run, list(map(run.batch_miss, ours)), [miss for _, miss in checks])
    otherwise = False if run.settled else None
    assert run.F is (any(t or run.settled for t in history.F()) or otherwise)
    assert run.F2 is (history.F2() is not None or otherwise)


def brackets(run, history):
    """At every step of an exact run, each bracket holds the history tree's value; and so do the counts.

    V^A_t lies between the tree's values with the worst and the best ending, so the bracket must hold both.
    """
    s, tree = run.setting, Tree(history.agents[0], history.P)
    H = math.ceil(math.log(5 * s.vmax / s.epsilon) / (1 - s.gamma))
    depth, nothing = run.trace.margin + 1, (Fraction(0),) * s.N
    for span in (span for span in run.spans if span.steps < math.inf):
        surely_wrong = maybe_wrong = escapes = 0
        for t in range(span.t, span.t + span.steps):
            agent, step, x = history.agents[t], history.path[t], history.path[t][0]
            low, high = (tree.value(agent, x, depth, final) for final in (tree.worst, tree.best))
            truncated, e = tree.value(agent, x, H, nothing), tree.escape(agent, x, H)
            assert span.value.low[x] <= low <= high <= span.value.high[x]
            assert span.truncated_value.low[x] <= truncated <= span.truncated_value.high[x]
            assert span.escape.low[x] <= e <= span.escape.high[x]
            surely_wrong += high < tree.best[x] - s.epsilon
            maybe_wrong += low < tree.best[x] - s.epsilon
            escapes += (
                tree.escape_given(agent, step, H) if s.reading == "escape" else e
            ) > s.epsilon / 5 / s.vmax
        assert span.mistakes.low <= surely_wrong <= maybe_wrong <= span.mistakes.high
        assert span.escape_steps.low <= escapes <= span.escape_steps.high
