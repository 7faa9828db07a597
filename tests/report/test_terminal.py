import pytest

from tests.report.audits import paper, toy
from verify.report.terminal import print_audit


@pytest.fixture
def printed(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def printed(result):
        print_audit(result.report, "audit")
        return capsys.readouterr().out

    return printed


def test_table_then_findings_then_files_in_80_columns(printed):
    text = printed(paper())
    assert max(map(len, text.splitlines())) <= 80
    marks = [
        "the paper's claim",
        "ours, not the paper's",
        "lemma-2.tails",
        "theorem-1 is refuted",
        "Written to",
    ]
    assert sorted(marks, key=text.index) == marks
    assert "8 of 8 runs, P ≤ 1, claimed 0.1 †" in text
    assert "proved" not in text


def test_an_error_has_a_traceback_and_no_numbers_and_text_stays_text(printed):
    text = printed(toy()[0])
    assert ["raises", "error", "–", "–"] in map(str.split, text.splitlines())
    assert "Traceback" in text and "in broken" in text
    assert "[red]50%" in text and "\x1b[2J" not in text
