"""MDPs, and runs with no trace, as plain text that can be checked by hand."""

from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np

from verify.base.kernel import Kernel
from verify.base.text import first_few, written
from verify.claims.showing import assignments, shown_row
from verify.mdp.core import MDP
from verify.runs.stepwise.run import StepRun
from verify.runs.stepwise.steps import StepPlayer

MOST = 24  # lines of one list


def mdp_lines(mdp: MDP) -> Iterator[str]:
    starts = " or ".join(map(str, np.flatnonzero(mdp.start > 0)[:MOST]))
    raised = f" Rewards include a shift of {written(mdp.shift)}." if mdp.shift else ""
    yield f"MDP {mdp.name}: states and actions are numbered from 0, and the start is {starts}.{raised}"
    yield from some([_pair(mdp, x, a) for x, a in islice(np.ndindex(mdp.R.shape), MOST + 1)], mdp.R.size)


def differences(subject: str, other: MDP, mdp: MDP) -> Iterator[str]:
    pairs = np.argwhere((other.P.distance(mdp.P) > 0) | (other.R != mdp.R)).tolist()
    yield f"{subject} is the same" + (", but that" if pairs else ".")
    yield from some([_pair(other, x, a) for x, a in pairs[: MOST + 1]], len(pairs))


def step_run_lines(run: StepRun, length: int) -> Iterator[str]:
    """The path is known only in checked numbers. It is shown ``length`` steps to a line."""
    options = {key: x for key, x in run.recipe.options.items() if key not in run.recipe.kind.options}
    yield f"The agent is {run.agent}" + (f", with {assignments(options)}." if options else ".")
    if run.setting.exact and isinstance(player := run.played(), StepPlayer):
        P = player.P
        edges = [e for e in player.chance.edges if P.pair[e] // P.K < player.first_restart]
        lines = (_steps(P, run.mdp.N, edges[i : i + length]) for i in range(0, len(edges), length))
        counts = [(line, len(list(alike))) for line, alike in groupby(lines)]
        yield "It took these pairs, and came to these states:"
        yield from some([f"{line}, {n:,} times" if n > 1 else line for line, n in counts], len(counts))


def _steps(P: Kernel, N: int, edges: list[int]) -> str:
    pairs = (f"({P.pair[e] // P.K % N}, {P.pair[e] % P.K})" for e in edges)
    return f"  {first_few(pairs, MOST, ' ')} → {P.succ[edges[-1]] % N}"


def some(rows: list[str], count: int) -> list[str]:
    return rows if count <= MOST + 1 else [*rows[:MOST], f"  … and {count - MOST:,} more"]


def _pair(mdp: MDP, x: int, a: int) -> str:
    labels = mdp.states[x], mdp.actions[x][a]
    named = "" if labels == (str(x), str(a)) else " [{}, {}]".format(*labels)
    return f"  ({x}, {a}){named} pays {written(mdp.R[x, a])} and goes to {shown_row(mdp.P.row(x, a))}"
