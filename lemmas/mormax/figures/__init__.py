"""The paper's own figures. ``mormax figures`` draws them all, and a report those that its faults name."""

from lemmas.mormax import examples, paper
from lemmas.mormax.figures.rate import draw_rate, sweep, write_rows
from lemmas.mormax.figures.tails import draw_tails
from lemmas.mormax.figures.timeline import draw_nice_sets, draw_timeline
from verify import Study, run, run_example


def rate_figure(study: Study) -> None:
    """Mistakes as ε shrinks, under three rules for ties. Each mark is one whole run. On the right they are
    divided by the batch size m, which takes away the ε⁻² that both sides share."""
    draw_rate(sweep(study), study)


def nice_set_figure(study: Study) -> None:
    """Known pairs that are not nice. On the left, one unlucky batch stays in the model for thousands of
    batches, and no update is considered. On the right, m is set by hand below the width of the rows, which
    is outside the theorem. A band or a diamond marks where the escape probability is only bracketed."""
    cases = {
        "A chosen first batch, at the paper's m": examples.UNLUCKY_FORK,
        "Rows wider than a hand-set m": examples.WIDE_ROWS,
    }
    draw_nice_sets({title: run_example(case, paper, seed=study.seed) for title, case in cases.items()}, study)


def main(study: Study) -> None:
    draw_rate(rows := sweep(study), study)
    write_rows(rows, study)
    nice_set_figure(study)
    draw_timeline(run("riverswim", seed=study.seed), study)
    draw_tails(study)
