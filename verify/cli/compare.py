from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from verify.base.console import say
from verify.cli import options as o
from verify.cli.shared import chosen_paper, loaded, print_json

if TYPE_CHECKING:
    from verify.comparing.standings import Standings

AGENTS_HELP = (
    "mormax, mormax-fresh, mormax-keep, rmax, delayed-q, e3, mbie, mbie-eb, oim or FILE.py:CLASS, with any "
    "options, as in e3:m=16,threshold=0.01. May be repeated. [default: mormax, rmax, delayed-q, e3]"
)


def compare(
    mdps: Annotated[
        list[str] | None,
        Argument(metavar="[MDP]...", help=f"{o.MDP_HELP} [default: riverswim, sixarms, chain]"),
    ] = None,
    agents: Annotated[list[str] | None, Option("--agent", metavar="AGENT", help=AGENTS_HELP)] = None,
    runs: Annotated[
        int, Option("--runs", help="Runs of each agent on each MDP, seeded from --seed up.")
    ] = 10,
    steps: o.Steps = None,
    reward_only: Annotated[
        bool, Option("--reward-only", help="With --steps: count no mistakes, which is quicker.")
    ] = False,
    gamma: o.Gamma = None,
    epsilon: o.Epsilon = None,
    delta: o.Delta = None,
    vmax: o.Vmax = None,
    m: o.M = None,
    engine: o.Engine = None,
    ties: o.Ties = None,
    episodes: o.Episodes = None,
    start: o.Start = None,
    encoding: o.Encoding = None,
    learn_rewards: o.LearnRewards = False,
    seed: o.Seed = 0,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    out: o.Out = Path("compare"),
    pdf: o.Pdf = False,
    json: o.Json = False,
    paper: o.Paper = None,
    claims: o.Claims = None,
) -> None:
    """Measure agents' mistakes beside what their theories allow, and with --steps their total reward.

    Writes a CSV and figures. Finished runs are saved, so the same command resumes after an interruption.

    \b
    Examples:
      mormax compare
      mormax compare my.csv gym:FrozenLake-v1 --agent mormax --agent my_paper.py:MyAgent
      mormax compare riverswim --agent rmax:m=16 --agent mbie-eb:C=0.4 --steps 5000 --learn-rewards
    """
    from verify.comparing.start import AGENTS, Incomplete, compare

    try:
        standings = compare(
            *(loaded(spec, start, episodes, encoding) for spec in mdps or ()), runs=runs,
            agents=agents or AGENTS, steps=steps, mistakes=not reward_only, engine=engine, seed=seed,
            jobs=jobs, scheduler=scheduler, out=out, pdf=pdf, progress=True, gamma=gamma, epsilon=epsilon,
            delta=delta, vmax=vmax, m=m, ties=ties, learn_rewards=learn_rewards,
            paper=chosen_paper(paper, claims),
        )  # fmt: skip
    except Incomplete as error:
        _show(error.standings, out, json)
        raise
    _show(standings, out, json)


def _show(standings: "Standings", out: Path, json: bool) -> None:
    if json:
        print_json({"rows": standings.table()})
        return
    print(standings)
    say(f"\nThe CSV and the figures are in {out}.")
