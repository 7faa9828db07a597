from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

from verify.base.console import print_table, say
from verify.base.errors import InputError
from verify.cli import options as o
from verify.cli.shared import loaded, print_json


def solve(
    mdp: Annotated[str, Argument(metavar="MDP", help=o.MDP_HELP)],
    gamma: o.Gamma = None,
    start: o.Start = None,
    encoding: o.Encoding = None,
    horizon: o.Horizon = None,
    episodes: Annotated[
        str, Option("--episodes", metavar="restart|absorb", help="What follows a terminal step.")
    ] = "absorb",
    json: o.Json = False,
) -> None:
    """Print an MDP's optimal values and policy. With --horizon they are those of the first stage.

    \b
    Examples:
      mormax solve riverswim
      mormax solve my.csv --gamma 0.9 --json
    """
    from verify.domains.episodic.setting import horizon_for
    from verify.mdp.solution import solve_mdp, solve_stages

    if gamma is not None and horizon is not None:
        raise InputError("an episodic MDP has no gamma")
    problem = loaded(mdp, start, episodes, encoding)
    if horizon is None:
        optimum = solve_mdp(problem, 0.95 if gamma is None else gamma)
    else:
        optimum = solve_stages(problem, horizon_for(problem, horizon))
    if json:
        print_json(asdict(optimum) | {"notes": problem.notes})
        return
    print_table(
        ["state", "action", "V*"], ((x, optimum.policy[x], f"{v:.10g}") for x, v in optimum.v.items()), left=2
    )
    say(f"\nThe start is worth {optimum.start_value:.10g}. No value is off by more than {optimum.error:.1g}.")
