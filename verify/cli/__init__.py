"""The ``mormax`` command, with a file for each subcommand. Each imports what it needs only once it is called.

Exit 0: it ran. Exit 1: a witness failed, or --fail-on-refuted met a claim that fell or raised.
Exit 2: bad input.
"""

import importlib
import os
import sys
from typing import Any

import typer

from verify.base.console import spell_out_missing_signs
from verify.base.errors import InputError
from verify.base.text import printable
from verify.cli.study import Studies

COMMANDS = ["audit", "run", "solve", "replay", "figures", "compare", "papers"]
EXAMPLES = """\b
Examples:
  mormax audit                               check every claim of the Mormax paper
  mormax audit my.csv --only theorem-1       one claim, on your MDP
  mormax audit --claims my_paper.py          your own claims
  mormax papers                              the other built-in papers
  mormax run riverswim                       one run, at the paper's m
  mormax solve gym:FrozenLake-v1
  mormax replay audit/witnesses/lemma-5_search.json
"""


def _group(help: str, **options: Any) -> typer.Typer:
    group = typer.Typer(
        help=help,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        **options,
    )
    group.callback()(lambda: None)
    return group


app = _group("Audit a PAC-MDP proof by running it.", epilog=EXAMPLES)
for name in COMMANDS:
    app.command()(getattr(importlib.import_module(f"verify.cli.{name}"), name))
app.add_typer(_group("Repeat an experiment that a paper's notes report.", cls=Studies), name="study")


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The cores go to tasks, and not to small products.
    spell_out_missing_signs()
    try:
        app()
    except InputError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
