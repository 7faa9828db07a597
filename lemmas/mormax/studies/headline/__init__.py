"""How many samples of each pair are needed, as the number of states grows."""

from typing import Annotated

from typer import Option

from lemmas.mormax.studies.headline import measure
from lemmas.mormax.studies.headline.files import write
from verify import Study, print_table, short


def main(
    study: Study,
    largest: Annotated[int, Option("--largest", help="Double N from 16 up to this, at most 2048.")] = 1024,
    runs: Annotated[
        int, Option("--runs", min=20, max=1000, help="R-max's runs for a threshold at the largest N.")
    ] = 100,
) -> None:
    """Find how many samples a pair needs as N grows: N, or log N?

    \b
    Examples:
      mormax study headline
      mormax study headline --largest 128 --runs 40
    """
    points = measure.thresholds(study, largest, runs)
    fits = measure.fits(points)
    write(study, measure.CASES, points, fits)
    rows = []
    for fit in fits:
        law, term = fit[fit["better"]], {"log": "ln N", "linear": "N"}[fit["better"]]
        formula = f"{short(law['a'])} + {short(law['b'])}·{term}".replace("+ -", "- ")
        misses = (f"{each['rms_miss']:.0%}" for each in (fit["log"], fit["linear"]))
        rows.append([fit["case"], fit["goal"], fit["agent"], formula, *misses])
    print_table(["case", "goal", "agent", "better fit for m", "ln N misses", "N misses"], rows, left=4)
    print("\nThe goal 'policy' is about the final policy. It does not count mistakes, as Definition 1 does.")
