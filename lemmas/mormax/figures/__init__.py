"""The figures that ``mormax figures`` draws beside those of the claims."""

from lemmas.mormax.figures.rate import draw_rate, sweep
from lemmas.mormax.figures.tails import draw_tails
from lemmas.mormax.figures.timeline import draw_timeline
from verify import run
from verify.studies import Study


def main(study: Study) -> None:
    draw_rate(sweep(study), study)
    draw_timeline(run("riverswim", seed=study.seed), study)
    draw_tails(study)
