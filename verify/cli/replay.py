from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from verify.base.console import say
from verify.cli import options as o


def replay(
    witness: Annotated[Path, Argument(metavar="WITNESS", help="A file from an audit's witnesses folder.")],
    claims: o.Claims = None,
    agent: o.Agent = None,
) -> None:
    """Check a witness from scratch, and print it for checking by hand.

    A witness never loads code: if it is against your own claim or agent, name them here.

    \b
    Examples:
      mormax replay audit/witnesses/theorem-1_tight_family.json
      mormax replay audit/witnesses/my-lemma_standard_search.json --claims my_paper.py
    """
    from verify.audits import replay

    result = replay.replay(witness, claims=claims, agent=agent)
    say(f"{result.claim}: {result.statement}\n")
    if not result.confirmed:
        say(f"NOT CONFIRMED: {result.text}")
        raise Exit(1)
    only = ", but only as is said just above" if result.caveat else ""
    say(f"{result.text}\n\nConfirmed: this witness refutes {result.claim}{only}.")
