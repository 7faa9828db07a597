from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from verify.cli import options as o
from verify.cli.shared import loaded


def audit(
    mdps: Annotated[
        list[str] | None,
        Argument(metavar="[MDP]...", help=f"{o.MDP_HELP} If you name any, only they are tried."),
    ] = None,
    only: Annotated[
        list[str] | None, Option("--only", metavar="ID", help="Just this claim. May be repeated.")
    ] = None,
    paper: o.Paper = None,
    claims: o.Claims = None,
    agent: o.Agent = None,
    profile: Annotated[str, Option("--profile", metavar="quick|full", help="How hard to try.")] = "quick",
    effort: o.Effort = 1,
    search_only: Annotated[
        bool, Option("--search-only", help="Try no family, example or certificate.")
    ] = False,
    seed: o.Seed = 0,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    out: o.Out = Path("audit"),
    fail_on_refuted: Annotated[
        bool,
        Option(
            "--fail-on-refuted",
            help="Exit with 1 if a claim is refuted, diverges, is inconclusive or raises.",
        ),
    ] = False,
    verbose: Annotated[
        bool, Option("--verbose", help="Print every claim's verdict, and each traceback.")
    ] = False,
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
) -> None:
    """Check claims against runs, and write verdicts, witnesses, figures and a report.

    Finished work is saved as it goes, so the same command resumes after an interruption.

    \b
    Examples:
      mormax audit
      mormax audit gym:FrozenLake-v1 my.csv --gamma 0.9
      mormax audit --only theorem-1 --only lemma-3 --profile full
      mormax audit --paper rivals
      mormax audit gym:FrozenLake-v1 --paper ucb-h --horizon 20
      mormax audit --claims my_paper.py --agent my_paper.py:MyAgent
    """
    from verify.api import audit
    from verify.report.terminal import print_audit

    result = audit.audit(
        *(loaded(spec, start, episodes, encoding, horizon) for spec in mdps or ()),
        claims=claims, only=only or (), horizon=horizon,
        agent=agent, profile=profile, seed=seed, steps=steps, engine=engine, out=out, jobs=jobs,
        scheduler=scheduler, progress=True, gamma=gamma, epsilon=epsilon, delta=delta, vmax=vmax, m=m,
        ties=ties, reading=reading, learn_rewards=learn_rewards, paper=paper,
        effort=effort, search_only=search_only,
    )  # fmt: skip
    print_audit(result.report, out, verbose)
    if fail_on_refuted and any(
        claim.has_fallen or claim.outcome in ("inconclusive", "error") for claim in result.report.claims
    ):
        raise Exit(1)
