"""Start a comparison."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, Unpack

from verify.agents.load import AgentKind, AgentSpec, load_agent, split_options
from verify.agents.setting import Parameters
from verify.base.errors import AgentError, InputError
from verify.base.options import whole
from verify.claims.paper import Paper
from verify.comparing.standings import Standings, check_folder, row
from verify.domains.discounted.problem import DiscountedProblem
from verify.engines.base import STEP_LIMIT
from verify.engines.kinds import engine_kind
from verify.mdp.core import MDP
from verify.mdp.load import load_mdp
from verify.mdp.options import parse_options
from verify.parallel.workers import Workers
from verify.runs.runner import Measured, Recipe, admit, runner_for

AGENTS = ("mormax", "rmax", "delayed-q", "e3")
MDPS = ("riverswim", "sixarms", "chain")
MAX_RUNS = 10**6


class Incomplete(InputError):
    """An agent failed. ``standings`` are those of the others."""

    def __init__(self, message: str, standings: Standings) -> None:
        super().__init__(message)
        self.standings = standings


def compare(
    *mdps: MDP | str | Path,
    agents: AgentSpec | Sequence[AgentSpec] = AGENTS,
    runs: int = 10,
    steps: int | None = None,
    mistakes: bool = True,
    engine: str | None = None,
    seed: int = 0,
    jobs: int | None = 1,
    scheduler: str | None = None,
    out: str | Path | None = None,
    pdf: bool = False,
    progress: bool = False,
    paper: Paper | None = None,
    **parameters: Unpack[Parameters],
) -> Standings:
    """Run each agent on each MDP, by default on three families, with seeds from ``seed`` upward.

    Runs last until settled, or else ``steps`` steps, and then their total reward is compared too.
    ``mistakes=False`` compares that alone, which is quicker. An agent may have its own m, as ``rmax:m=16``.
    With ``out`` the results are written there, and so are finished runs, from which the same call resumes.
    """
    if not (agents := [agents] if isinstance(agents, str | type) else list(agents)):
        raise InputError("name at least one agent")
    loaded = [(mdp if isinstance(mdp, MDP) else load_mdp(mdp)).floats() for mdp in mdps or MDPS]
    if out:
        check_folder(Path(out), mistakes, bool(steps), pdf)
    workers = Workers(jobs, scheduler, Path(out, "saved") if out else None, progress)
    try:
        standings = contest(
            list(product(loaded, agents)), workers, runs=runs, steps=steps, mistakes=mistakes, engine=engine,
            seed=seed, paper=paper, **parameters,
        )  # fmt: skip
    except Incomplete as error:
        if out:
            error.standings.save(out, pdf=pdf)
        raise
    if out:
        standings.save(out, pdf=pdf)
    return standings


def contest(
    pairs: Sequence[tuple[MDP, AgentSpec]],
    workers: Workers,
    *,
    runs: int,
    steps: int | None = None,
    mistakes: bool = True,
    engine: str | None = None,
    seed: int = 0,
    paper: Paper | None = None,
    **parameters: Unpack[Parameters],
) -> Standings:
    """``compare``, for any list of MDPs with an agent each. All input is checked before the first run."""
    steps, runs = whole("steps", steps, STEP_LIMIT), whole("runs", runs, MAX_RUNS) or 1
    seed = whole("seed", seed, 10**37, least=0) or 0
    if not (steps or mistakes):
        raise InputError("total reward needs a length, such as --steps 5000")
    recipes = []
    for mdp, agent in pairs:
        kind, own = _agent(agent, paper)
        admit(DiscountedProblem, kind)
        with kind.answerable():
            setting = kind.configure(mdp, **{**parameters, **own})
            recipes.append(Recipe(DiscountedProblem(mdp, setting, steps), kind, engine))
            engine_kind(runner_for(recipes[-1]).engine)
            if setting.vmax:
                kind(setting)  # Making an agent checks its options.
    return _standings(recipes, workers, range(seed, seed + runs), mistakes)


def _measure(recipe: Recipe[DiscountedProblem], mistakes: bool) -> Measured:
    problem = recipe.problem
    if not problem.setting.vmax:  # Every step pays the same.
        return Measured((0, 0) if mistakes else None, problem.steps and -problem.mdp.shift * problem.steps)
    with recipe.kind.answerable():
        return runner_for(recipe).measure(mistakes)


def _standings(
    recipes: list[Recipe[DiscountedProblem]], workers: Workers, seeds: range, mistakes: bool
) -> Standings:
    """If an agent fails, the others are measured without it before its error is raised."""
    tasks = [(replace(recipe, seed=seed), mistakes) for recipe in recipes for seed in seeds]
    try:
        results = iter(workers.map(_measure, tasks, "Running"))
        return Standings(tuple(row(recipe, [next(results) for _ in seeds]) for recipe in recipes))
    except AgentError as error:
        if not (others := [recipe for recipe in recipes if recipe.kind.name != error.args[0]]):
            raise
        try:
            rest = _standings(others, workers, seeds, mistakes)
        except Incomplete as more:
            raise Incomplete(f"{error}\n{more}", more.standings) from error
        raise Incomplete(str(error), rest) from error


def _agent(spec: AgentSpec, paper: Paper | None) -> tuple[AgentKind, dict[str, Any]]:
    """The agent, named as it was asked for, and its own m if its spec gives one."""
    if not isinstance(spec, str):
        return load_agent(spec, paper), {}
    where, suffix = split_options(spec)
    own = {key: value for key, value in parse_options(suffix[1:]).items() if key == "m"}
    if isinstance(own.get("m"), str | bool):
        raise InputError(f"m must be a whole number, not {own['m']!r}")
    rest = ",".join(item for item in suffix[1:].split(",") if item.partition("=")[0].strip() not in ("m", ""))
    kind = load_agent(f"{where}:{rest}" if rest else where, paper)
    return replace(kind, name=kind.name.partition(":")[0] + suffix), own
