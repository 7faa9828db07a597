"""What a witness and ``mormax run`` say of a traced run."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from operator import attrgetter
from textwrap import shorten
from typing import Any

import numpy as np

from verify.agents.setting import Setting
from verify.base.numbers import Bracket, Number
from verify.base.text import alike, first_few, short, written
from verify.claims.showing import MOST, assignment, shown, some
from verify.runs.runner import Summary
from verify.runs.traced.instrument import labels
from verify.runs.traced.run import Run
from verify.runs.traced.span import Span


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
                (f"{n:,} × state {y}" for y, n in zip(u.batch.succ, u.batch.counts, strict=True)), MOST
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
        yield from assignment("In the end Q", run.trace.final.Q)
        yield f"From t = {run.steps:,} on, the agent takes only {first_few(pairs, MOST)}."
        worth = run.brackets.final_value(run.trace.final).low
        yield f"V* = {shown(run.optimal.V)}, and that policy is worth {shown(worth)}."


def steps_counted(run: Run) -> Iterator[str]:
    """If a claim has looked at the run's steps: which they were, and their shares of the counts that it read.

    An infinite count is all in the run's endless rest, so then that alone is given.
    """
    if not vars(run).get("spans"):
        return
    counts = _counts_read(run)
    stretches = [list(g) for _, g in groupby(run.spans, lambda span: (span.belief, span.steps == math.inf))]
    if math.inf in counts.values():
        stretches = stretches[-1:]
    stretches = [spans for spans in stretches if not counts or any(_share(spans, name) for name in counts)]
    if stretches:
        yield from [
            "",
            f"The steps{' that count' if counts else ''}, from one change of the agent to the next:",
        ]
    rows = ["\n".join(_stretch(run, spans, list(counts))) for spans in stretches[: MOST + 1]]
    yield from some(rows, len(stretches))


def _counts_read(run: Run) -> dict[str, Number]:
    """By name, the low end of each sum over spans that the run or an instrument has kept."""
    owners, counts = [run, *vars(run).get("instruments", ())], {}
    for name, count in [item for owner in owners for item in vars(owner).items()]:
        with suppress(Exception):  # A span may have no such attribute, or mean something else by it.
            if isinstance(count, Bracket) and run.total(attrgetter(name)) == count:
                counts[name] = count.low
    return counts


def _share(spans: Sequence[Span], name: str) -> Number:
    return sum(x.low if isinstance(x, Bracket) else x for x in map(attrgetter(name), spans))


def _stretch(run: Run, spans: Sequence[Span], counts: Sequence[str]) -> Iterator[str]:
    visits = sum((span.visits for span in spans[1:]), spans[0].visits)
    pairs = (f"{_times(visits[x, a])} × ({x}, {a})" for x, a in np.argwhere(visits > 0))
    yield f"  From t = {spans[0].t:,}: {first_few(pairs, MOST)}"
    for name in counts:
        if name == "mistakes":
            yield from _mistakes(run, [span for span in spans if span.mistakes.low])
        elif share := _share(spans, name):
            yield f"      {labels(run.setting).get(name, name.replace('_', ' '))}: {_times(share)} of them"


def _mistakes(run: Run, spans: Sequence[Span]) -> Iterator[str]:
    """By state. The agent's value may be above its policy's, since it may yet change that policy."""
    lines, found = run.optimal.V - run.setting.epsilon, dict[int, list[tuple[Number, Number]]]()
    for span in spans:
        for x in span.states[(span.value.high < lines)[span.states]].tolist():
            found.setdefault(x, []).append((span.count(np.arange(len(lines)) == x), span.value.high[x]))
    rows = []
    for x in sorted(found)[: MOST + 1]:
        (counts, values), worth = (
            zip(*found[x], strict=True),
            run.brackets.final_value(spans[0].belief).low[x],
        )
        value, line = alike(max(values), lines[x])
        reason = f"its policy is worth {shown(worth)}, and whatever it does later the agent at most {value}"
        reason = f"the agent is worth {value}" if spans[0].steps == math.inf else reason
        rows.append(
            f"      {_times(sum(counts))} mistakes in state {x}, where {reason}: below V* − ε = {line}"
        )
    yield from some(rows, len(found))


def _times(count: Number) -> str:
    return "∞" if count == math.inf else f"{count:,}" if isinstance(count, int) else shown(count)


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
