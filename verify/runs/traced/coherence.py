"""Whether a run from a file holds together. Compiled code trusts its indices and probabilities."""

import math
from typing import Any, get_args, get_type_hints

import numpy as np

from verify.agents.samples import Batch
from verify.agents.setting import MAX_M, TIES, Setting
from verify.base.numbers import Array
from verify.engines.base import STEP_LIMIT
from verify.runs.traced.instrument import lookahead
from verify.runs.traced.run import Run
from verify.runs.traced.trace import Belief, Record, Update, Watched


def check_coherence(run: Run) -> None:
    """Raise ValueError, naming the first part that no run could have."""
    trace = run.trace
    _require(_sound_setting(run), "the setting")
    kinds = map(type, (run.agent, run.engine, run.seed, run.fixed_length, trace.stopped or "", trace.margin))
    _require(list(kinds) == [str, str, int, bool, str, int] and 0 <= trace.departure < math.inf, "the header")
    _require((lookahead(run.setting) if run.setting.vmax else 1) <= trace.margin < 10**9, "the margin")
    _require(trace.initial.t == 0 and all(map(_sound_belief, run.beliefs)), "a belief")
    _require(all(_sound_record(run, record) for record in trace.records), "a record")
    watched = [*(w for record in trace.records for w in record.watched), *trace.unfilled]
    events: list[Update | Watched] = [*run.updates, *watched]
    _require(all(_sound_event(run, event) for event in events), "a batch")
    _require({w.belief for w in watched} <= set(run.beliefs), "a batch")


def _sound_setting(run: Run) -> bool:
    s = run.setting
    return (
        all(type(n) is int and n > 0 for n in (s.N, s.K, s.m, s.theory_m))
        and run.mdp.R.shape == (s.N, s.K)
        and 0 < s.gamma < 1
        and 0 < s.delta < 1
        and 0 <= s.rmax < math.inf
        and 0 <= s.vmax / s.epsilon <= 2 * MAX_M
        and 0 < s.epsilon < math.inf
        and (s.vmax > 0 or not run.trace.records)
        and s.ties in TIES
        and s.reading in (None, *s.paper.readings)
        and s.bound in get_args(get_type_hints(Setting)["bound"])
        and type(s.learn_rewards) is bool
    )


def _sound_belief(belief: Belief) -> bool:
    P = belief.model.P
    return (
        type(belief.t) is int
        and all((abs(values) < math.inf).all() for values in (belief.Q, belief.model.R))
        and _laws(belief.policy, belief.policy.sum(axis=1))
        and _laws(P.prob, P.total(P.prob))
    )


def _sound_record(run: Run, record: Record) -> bool:
    P, edges, counts = run.mdp.P, record.stretch.edges, record.stretch.counts
    if not (record.stretch.last in edges and (np.diff(edges) > 0).all() and (counts > 0).all()):
        return False
    balance = np.zeros(P.N, dtype=counts.dtype)
    np.add.at(balance, P.pair[edges] // P.K, counts)
    np.subtract.at(balance, P.succ[edges], counts)
    balance[record.x] -= 1
    balance[P.succ[record.stretch.last]] += 1
    return (
        not balance.any()
        and record.t + record.steps <= STEP_LIMIT
        and bool((record.belief.policy.flat[P.pair[edges]] > 0).all())
        and (record.after is record.belief or record.after.t == record.t + record.steps)
    )


def _sound_event(run: Run, event: Update | Watched) -> bool:
    s = run.setting
    return (
        all(type(i) is int and 0 <= i < size for i, size in ((event.x, s.N), (event.a, s.K)))
        and (event.t is None or type(event.t) is int)
        and (isinstance(event, Watched) or (type(event.accepted) is bool and event.batch is not None))
        and (event.batch is None or _sound_batch(event.batch, s.m))
    )


def _sound_batch(batch: Batch, m: int) -> bool:
    return len(batch.succ) == len(batch.counts) and 0 < batch.size <= m and abs(batch.reward) < math.inf


def _laws(entries: Array, sums: Array) -> bool:
    return bool((entries >= 0).all() and (abs(sums - 1) < 1e-9).all())


def _require(condition: Any, part: str) -> None:
    if not condition:
        raise ValueError(f"{part} does not fit the rest")
