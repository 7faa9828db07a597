"""A discounted case and its trace, as plain text that can be checked by hand."""

from collections.abc import Iterator

import numpy as np

from verify.agents.setting import Setting
from verify.base.text import first_few, written
from verify.claims.showing import assignments, shown
from verify.domains.mdps.display import MOST, differences, mdp_lines, some
from verify.mdp.core import MDP
from verify.runs.run import Run


def describe(mdp: MDP, others: list[MDP], s: Setting, run: Run | None, only_gamma: bool) -> list[str]:
    numbers = {"γ": s.gamma}
    if not only_gamma:
        numbers |= {"ε": s.epsilon, "δ": s.delta, "Vmax": s.vmax} | ({"m": s.m} if run or s.m > 1 else {})
    lines = [
        *mdp_lines(mdp),
        *(line for other in others for line in differences("The other MDP", other, mdp)),
    ]
    lines += ["", assignments(numbers | s.constants_read())]
    return [*lines, *_agent(run), "", *_run(run)] if run else lines


def _agent(run: Run) -> Iterator[str]:
    s = run.setting
    ties = "at random" if s.ties == "random" else f"to the {s.ties} action"
    yield f"The agent is {run.agent}, and ties go {ties}."
    if s.m != s.theory_m:
        yield f"m is set by hand; the agent's own is {s.theory_m:,}."
    if s.learn_rewards:
        yield "Rewards are learned."
    if s.reading:
        yield f"Another reading is taken: {s.paper.readings[s.reading].other}"


def _run(run: Run) -> Iterator[str]:
    yield "Updates considered:"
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
