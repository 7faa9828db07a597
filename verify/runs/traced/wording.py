"""What a witness and ``mormax run`` say of a traced run."""

from collections.abc import Iterator, Sequence
from textwrap import shorten
from typing import Any

import numpy as np

from verify.agents.setting import Setting
from verify.base.text import first_few, short, written
from verify.claims.showing import MOST, shown, some
from verify.runs.runner import Summary
from verify.runs.traced.run import Run


def for_a_witness(run: Run) -> Iterator[str]:
    s = run.setting
    ties = "at random" if s.ties == "random" else f"to the {s.ties} action"
    yield f"The agent is {run.agent}, and ties go {ties}."
    if s.m != s.theory_m:
        yield f"m is set by hand; the agent's own is {s.theory_m:,}."
    if s.learn_rewards:
        yield "Rewards are learned."
    if s.reading:
        yield f"Another reading is taken: {s.paper.readings[s.reading].other}"
    yield from ["", "Updates considered:", *_updates(run)]


def _updates(run: Run) -> Iterator[str]:
    rows: list[str] = []
    for record in run.trace.records:
        if (u := record.update) and len(rows) <= MOST:
            batch = first_few(
                (f"{n:,} × state {y}" for y, n in zip(u.batch.succ, u.batch.counts, strict=True)), 6
            )
            backup, Q = u.batch.reward + run.setting.gamma * (u.batch @ record.belief.V), record.belief.Q
            result = f"accepted, V = {shown(record.after.V)}" if u.accepted else "rejected"
            rows.append(
                f"  t = {u.t:,}: ({u.x}, {u.a}) saw {batch}\n"
                f"      backup {written(backup)} against Q = {written(Q[u.x, u.a])}: {result}"
            )
    yield from some(rows, len(run.updates))
    if run.trace.forever is not None:
        policy = run.trace.final.policy
        pairs = (f"({x}, {a})" for x in run.trace.forever for a in np.flatnonzero(policy[x] > 0))
        yield f"From t = {run.steps:,} on, the agent takes only {first_few(pairs, MOST)}."
        worth = run.brackets.final_value(run.trace.final).low
        yield f"V* = {shown(run.optimal.V)}, and that policy is worth {shown(worth)}."


def constants(s: Setting) -> dict[str, Any]:
    """With Vmax = 0 nothing is left to learn, and a constant that then has no value is given as 0."""
    values = {name: getattr(s, name) for name in ("m", "vmax", "gamma", "epsilon", "delta")}
    for name in s.paper.constants:
        try:
            values[name] = getattr(s, name)
        except (ArithmeticError, ValueError):
            if s.vmax:
                raise
            values[name] = 0
    return values


def heading(s: Setting) -> Iterator[str]:
    yield f"γ = {s.gamma:.15g}, ε = {s.epsilon:g}, δ = {s.delta:g}, Vmax = {s.vmax:g}"
    yield f"m = {s.m:,}" + (
        "" if s.m == s.theory_m else f" (set by hand; its theory asks for {s.theory_m:,})"
    )
    if names := s.paper.constants:
        yield ", ".join(f"{s.paper.symbols.get(name, name)} = {short(constants(s)[name])}" for name in names)


def remarks(summaries: Sequence[Summary], has_length: bool) -> Iterator[str]:
    counted = "these steps" if has_length else "infinite time"
    yield f"Counts are over {counted}. A range is a bracket that is sure to hold the count."
    for run in summaries:
        if run["stopped"]:
            yield f"Seed {run['seed']} stopped early, so its counts are lower bounds: {run['stopped']}."
        elif run["mistakes"]["low"] == "inf":
            states = shorten(", ".join(run["recurrent_class"]), 200, placeholder=" …")
            yield f"Seed {run['seed']} errs for ever in the states {states}."
