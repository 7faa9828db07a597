import sys
from contextlib import redirect_stdout
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from verify.base.console import say
from verify.base.errors import InputError
from verify.base.text import short
from verify.cli import options as o
from verify.cli.shared import chosen_paper, loaded, print_by_seed, print_json

if TYPE_CHECKING:
    from verify.agents.load import AgentKind
    from verify.agents.setting import Setting
    from verify.mdp.core import MDP
    from verify.runs.run import Run


def run(
    mdp: Annotated[str, Argument(metavar="MDP", help=o.MDP_HELP)],
    agent: o.Agent = None,
    paper: o.Paper = None,
    claims: o.Claims = None,
    gamma: o.Gamma = None,
    epsilon: o.Epsilon = None,
    delta: o.Delta = None,
    vmax: o.Vmax = None,
    m: o.M = None,
    steps: o.Steps = None,
    engine: o.Engine = None,
    ties: o.Ties = None,
    reading: o.Reading = None,
    horizon: o.Horizon = None,
    episodes: o.Episodes = None,
    start: o.Start = None,
    encoding: o.Encoding = None,
    learn_rewards: o.LearnRewards = False,
    runs: Annotated[int, Option("--runs", min=1, max=10**6, help="Runs, seeded from --seed upward.")] = 1,
    seed: o.Seed = 0,
    jobs: o.Jobs = None,
    save: Annotated[
        Path | None, Option("--save", metavar="FILE", help="Save the trace, for verify.load_run.")
    ] = None,
    json: o.Json = False,
) -> None:
    """Run an agent with its paper's instruments, by default at its theory's m and for infinite time.

    \b
    Examples:
      mormax run riverswim
      mormax run rare-state:q=8e-6 --gamma 0.5 --epsilon 1e-6
      mormax run tight-cycle --gamma 0.5 --epsilon 0.05 --vmax tight
      mormax run chain --m 100 --steps 1e5 --runs 8 --json
      mormax run chain --claims my_paper/
      mormax run riverswim --horizon 10 --steps 1e7 --agent ucb-h:c=0.05
    """
    from verify.agents.load import load_agent
    from verify.base.ownership import require_replaceable
    from verify.cli.first_use import compile_ahead
    from verify.parallel.workers import Workers
    from verify.runs.settling import require_settling
    from verify.runs.start import choose_engine

    if save and runs > 1:
        raise InputError("--save holds one run: leave out --runs")
    require_replaceable([save] if save else [])
    problem = loaded(mdp, start, episodes, encoding, horizon)
    kind = load_agent(agent, chosen_paper(paper, claims))
    given: Any = {"gamma": gamma, "epsilon": epsilon, "delta": delta, "vmax": vmax, "m": m, "ties": ties}
    given |= {"reading": reading, "learn_rewards": learn_rewards}
    workers = Workers(jobs, progress=runs > 1)
    if kind.is_plain or horizon is not None:
        from verify.cli.stepwise import run_stepwise
        from verify.runs.stepwise.start import recipe_for

        if save:
            raise InputError("this run keeps no trace to save: its seed gives it again")
        run_stepwise(recipe_for(problem, kind, horizon, steps, engine, seed, given), runs, workers, json)
        return
    with kind.answerable():
        setting = kind.configure(problem, **given)
        if choose_engine(kind, steps, engine) == "leap":
            compile_ahead()
        require_settling(kind, steps)
    tasks = [(problem, kind, setting, steps, engine, seed + i) for i in range(runs)]
    if not save:
        _print(workers.map(_summary, tasks, "Running"), problem, kind, setting, steps, json)
        return
    with redirect_stdout(sys.stderr):  # Whatever a user's code prints stays out of the results.
        result = _launch(*tasks[0])
        summary = result.summary()
    _print([summary], problem, kind, setting, steps, json)
    sys.stdout.flush()  # The summary is out before saving can fail.
    result.save(save)


def _print(
    summaries: list[dict[str, Any]], mdp: "MDP", kind: "AgentKind", s: "Setting", steps: Any, json: bool
) -> None:
    if json:
        about = {"mdp": mdp.name, "notes": mdp.notes, "agent": kind.name}
        print_json(about | {"constants": _constants(s), "runs": summaries})
        return
    say(f"{kind.name} on {mdp.name}: N = {mdp.N}, K = {mdp.K}")
    _print_setting(s)
    _print_runs(summaries, s, "these steps" if steps else "infinite time")
    _print_bound(kind, s)


def _constants(s: "Setting") -> dict[str, Any]:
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


def _print_setting(s: "Setting") -> None:
    say(f"γ = {s.gamma:.15g}, ε = {s.epsilon:g}, δ = {s.delta:g}, Vmax = {s.vmax:g}")
    by_hand = "" if s.m == s.theory_m else f" (set by hand; its theory asks for {s.theory_m:,})"
    say(f"m = {s.m:,}{by_hand}")
    values = _constants(s)
    if s.paper.constants:
        say(
            ", ".join(
                f"{s.paper.symbols.get(name, name)} = {short(values[name])}" for name in s.paper.constants
            )
        )
    say()


def _print_bound(kind: "AgentKind", s: "Setting") -> None:
    from verify.comparing.bounds import allowed

    bound, caveat = allowed(kind, s)
    if bound is not None:
        say(f"Mistakes allowed by its theory: {short(bound)}" + (f" ({caveat})." if caveat else "."))


def _launch(mdp: "MDP", kind: "AgentKind", *rest: Any) -> "Run":
    from verify.runs.start import launch

    with kind.answerable():
        return launch(mdp, kind, *rest)


def _summary(*task: Any) -> dict[str, Any]:
    return _launch(*task).summary()


def _print_runs(summaries: list[dict[str, Any]], s: "Setting", horizon: str) -> None:
    from verify.runs.summary import in_words

    print_by_seed(summaries, [in_words(summary, s) for summary in summaries])
    say(f"Counts are over {horizon}. A range is a bracket that is sure to hold the count.")
    for run in summaries:
        if run["stopped"]:
            say(f"Seed {run['seed']} stopped early, so its counts are lower bounds: {run['stopped']}.")
        elif run["mistakes"]["low"] == "inf":
            states = shorten(", ".join(run["recurrent_class"]), 200, placeholder=" …")
            say(f"Seed {run['seed']} errs for ever in the states {states}.")
