"""How fast mistakes grow in 1/ε, 1/(1−γ), N and K, for Mormax and for its repair."""

from itertools import product
from typing import Annotated, Any

from typer import Option

from lemmas.mormax.studies.exponents.files import write
from lemmas.mormax.studies.exponents.search import AIMS, Find, climb, follow
from lemmas.mormax.studies.exponents.sweeps import FAMILIES, SWEEPS, sweep
from verify import Study, print_table

AGENTS = ("mormax", "mormax-fresh")
STARTS = (True, False, False, False)  # whether a climb starts from the staircase


def main(
    study: Study,
    runs: Annotated[int, Option("--runs", min=1, max=10**6, help="Runs at each point of a sweep.")] = 3,
    tries: Annotated[int, Option("--tries", min=1, help="MDPs tried in each climb of the search.")] = 500,
) -> None:
    """Measure how mistakes grow in 1/ε, 1/(1−γ), N and K.

    It also searches for an MDP on which the exponent of 1/ε passes 3.

    \b
    Examples:
      mormax study exponents
      mormax study exponents --tries 5000 --seed 1
    """
    seeds = list(range(study.seed * runs, (study.seed + 1) * runs))
    sweeps = study.map(sweep, [(*task, seeds) for task in product(SWEEPS, FAMILIES, AGENTS)], "Sweeps")
    starts = enumerate(product(AGENTS, AIMS, STARTS))
    climbs = study.map(climb, [(*start, tries, [study.seed, i]) for i, start in starts], "Search")
    curves = study.map(follow, [(c["agent"], c["blueprint"], seeds) for c in climbs], "Finds")
    finds = [Find(**found, **curve) for found, curve in zip(climbs, curves, strict=True)]
    write(study, sweeps, finds)
    print_table(
        ["in", "at", "family", "agent", "exponent", "claimed"],
        (
            [s["variable"], s["held"], s["family"], s["agent"], _bracket(s["exponent"]), s["claimed"]]
            for s in sweeps
        ),
        left=4,
    )
    print("\nEach climb's find in 1/ε; and on the way, the most updates of a pair and non-nice visits:")
    print_table(
        ["agent", "aim", "start", "exponent", "last decade", "updates", "|B| ÷ mNK"],
        map(_climb, finds),
        left=3,
    )
    print("\nA dash: a count was 0 or had no upper end.")


def _climb(c: Find) -> list[Any]:
    most = c["most_updates"], f"{c['most_non_nice']:.2f}"
    return [c["agent"], c["aim"], c["start"], _bracket(c["exponent"]), _bracket(c["last_step"]), *most]


def _bracket(ends: list[float] | None) -> str:
    return " to ".join(dict.fromkeys(f"{end:.3f}" for end in ends)) if ends else "–"
