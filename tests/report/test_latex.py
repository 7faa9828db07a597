import shutil
import subprocess

import pytest
from msgspec.structs import replace

from tests.report.audits import paper, toy
from verify.audits.records import NamedMDP
from verify.report.latex import ACCENTS, MATH, TEXT, escaped, table


def test_special_characters_are_escaped():
    assert escaped("5% a_b \\x") == r"5\% a\_b \textbackslash{}x"
    assert escaped("é") == escaped("e\u0301") == r"\'{e}"
    assert escaped("ε") == r"\ensuremath{\varepsilon}"
    assert "U+4E2D" in escaped("中")


def test_ours_stand_below_the_papers():
    text = table(toy()[0].report)
    assert text.isascii()
    assert text.index("sound &") < text.index("Statements of ours") < text.index("repaired")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex on PATH")
def test_it_compiles_whatever_the_text(tmp_path):
    everything = " ".join(
        [*map(chr, range(0x250)), *TEXT, *MATH, *(f"a{mark}" for mark in ACCENTS), "😀\udc80"]
    )
    claims = toy()[0].report.claims + paper().report.claims
    (tmp_path / "v.tex").write_text(
        table(replace(paper().report, claims=claims, mdps=[NamedMDP(everything, 1, 1, [])]))
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "v.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout[-2000:]
    assert b"Missing character" not in (tmp_path / "v.log").read_bytes()
    assert (tmp_path / "v.pdf").stat().st_size > 1000
