from dataclasses import asdict
from typing import Annotated

from typer import Argument

from verify.base.console import print_table, say
from verify.cli import options as o
from verify.cli.shared import loaded, print_json


def solve(
    mdp: Annotated[str, Argument(metavar="MDP", help=o.MDP_HELP)],
    gamma: o.Gamma = None,
    start: o.Start = None,
    encoding: o.Encoding = None,
    episodes: o.Episodes = "absorb",
    json: o.Json = False,
) -> None:
    """Print an MDP's optimal values and policy.

    \b
    Examples:
      mormax solve riverswim
      mormax solve my.csv --gamma 0.9 --json
    """
    from verify.mdp.solution import solve_mdp

    problem = loaded(mdp, start, episodes, encoding)
    optimum = solve_mdp(problem, 0.95 if gamma is None else gamma)
    if json:
        print_json(asdict(optimum) | {"notes": problem.notes})
        return
    print_table(
        ["state", "action", "V*"], ((x, optimum.policy[x], f"{v:.10g}") for x, v in optimum.v.items()), left=2
    )
    say(f"\nThe start is worth {optimum.start_value:.10g}. No value is off by more than {optimum.error:.1g}.")
