from fractions import Fraction
from pathlib import Path

import pytest
from PIL import Image
from typer.testing import CliRunner

from lemmas.mormax.figures.tails import worst_tail
from lemmas.mormax.lemma_2 import exact_tail
from verify import InputError
from verify.api.gallery import draw_figures
from verify.base.ownership import LEDGER
from verify.cli import app
from verify.studies import Study


@pytest.mark.slow
def test_the_command_leaves_its_figures_and_nothing_else(tmp_path):
    result = CliRunner().invoke(
        app, ["figures", "--out", str(tmp_path), "--only", "lemma-2.tails", "--jobs", "1"]
    )
    assert result.exit_code == 0, result.output
    (tmp_path / LEDGER).unlink()
    assert set(map(Path, result.stdout.splitlines())) == set(tmp_path.iterdir())
    figures = {"theorem-1-rate.png", "nice-set.png", "timeline.png", "lemma-2-exact.png", "lemma-2.tails.png"}
    assert {path.name for path in tmp_path.iterdir()} == figures | {"theorem-1-rate.csv"}
    for name in figures:
        with Image.open(tmp_path / name) as image:
            assert image.convert("L").getextrema() == (0, 255)


def test_an_unknown_claim_writes_nothing(tmp_path):
    with pytest.raises(InputError, match="no claim has the id"):
        draw_figures(Study(tmp_path, resume=False), only=["lemma-9"])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("m", "gap"), [(5, Fraction(3, 7)), (80, Fraction(1, 7))])
def test_the_tails_drawn_are_the_exact_ones(m, gap):
    exact = max(exact_tail(m, Fraction(i, 40), gap) for i in range(1, 21))
    assert worst_tail(m, float(gap)) == pytest.approx(float(exact), rel=1e-9)
