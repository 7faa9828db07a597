"""A file that declares no paper inherits nothing, and one line gives it Mormax's rules."""

import re
from pathlib import Path

import pytest

import verify
from verify import InputError

OLDER = Path(__file__).parents[1] / "stored/format-1/older_claims.py"
LINE = "from lemmas.mormax.rules import paper"
EXAMPLE = "examples=[example('chain:n=2', gamma=0.5, m=3)], only_examples=True, any_m=True"


def audited(tmp_path, source, **options):
    (file := tmp_path / "mine.py").write_text(f"from verify import *\n{source}", encoding="utf-8")
    return verify.audit(claims=file, effort=0.1, **options)


def test_it_has_no_premise_and_no_regime(tmp_path):
    source = "@claim('a')\ndef a(case):\n    yield at_most(case.setting.epsilon, case.setting.vmax)"
    result = audited(tmp_path, source)
    assert result.verdicts == {"a": "refuted"} and "corner" not in result.document["regimes"]
    assert all(
        verify.replay(each, claims=tmp_path / "mine.py").confirmed for each in result.witnesses.values()
    )
    assert audited(tmp_path, f"{LINE}\n{source}").verdicts == {"a": "held"}


@pytest.mark.parametrize(
    ("options", "measured"),
    [
        ("", "case.setting.eps2"),
        ("", "case.run.steps"),
        ("agent='rmax', ", "bool(case.run.F)"),
        ("agent='rmax', ", "case.run.spans[0].escape.low"),
        ("agent='rmax', ", "case.run.at(0).nice.sum()"),
        ("agent='rmax', ", "len(case.run.watched)"),
    ],
)
def test_a_claim_that_needs_mormaxs_rules_is_told_the_line_to_add(tmp_path, options, measured):
    source = f"@claim('a', {options}{EXAMPLE})\ndef a(case):\n    yield at_most({measured}, 10**30)"
    entry = audited(tmp_path, source)["a"]
    assert entry["status"] == "error" and all(f"add this line: {LINE}" in error for error in entry["errors"])
    assert audited(tmp_path, f"{LINE}\n{source}").verdicts == {"a": "held"}


def test_so_is_one_that_names_a_reading_of_mormaxs():
    with pytest.raises(InputError, match=LINE):
        verify.audit(claims=OLDER)


def test_with_the_line_an_older_file_gives_its_verdicts_and_mormaxs_authors_are_not_blamed(tmp_path):
    result = audited(tmp_path, f"{LINE}\n{OLDER.read_text(encoding='utf-8')}")
    assert result.verdicts == dict.fromkeys(["few-steps", "never-F", "small-eps2"], "refuted")
    assert result["small-eps2"]["agent"] == "mormax"
    assert (result.report.paper.title, result.report.paper.authors) == ("", [])


def test_the_harness_names_nothing_of_mormax():
    home = Path(verify.__file__).parent
    files = [path for path in home.rglob("*") if path.suffix in (".py", ".html", ".css")]
    words = re.compile(r"ε[₁₂]|δ₁|\beps2\b|delta1|\bnice\b|line.19|qprev", re.IGNORECASE)
    naming = {path.relative_to(home).as_posix() for path in files if words.search(path.read_text("utf-8"))}
    assert naming == {"cli/options.py"}
