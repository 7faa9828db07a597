import json
import shutil
from pathlib import Path

import pytest

from tests.report.audits import small, stated, toy
from verify import Paper, at_most, audit, claim
from verify.base import ownership
from verify.base.files import write_bytes
from verify.base.ownership import LEDGER
from verify.report.folder import write_folder


def names(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_an_audit_writes_all_that_it_lists():
    result, out = toy()
    assert json.loads((out / "audit.json").read_text()) == result.document
    assert [c["figures"] for c in result.document["claims"] if c["figures"]] == [
        ["figures/gap.png", "figures/gap.pdf"]
    ]
    assert {"report.html", "verdicts.tex", *result["gap"]["figures"], *result.witnesses} <= names(out)
    assert b"/Subtype /Image" not in (out / "figures/gap.pdf").read_bytes()


def test_a_second_audit_clears_our_files_and_keeps_the_users(tmp_path):
    out = shutil.copytree(toy()[1], tmp_path / "audit")
    shutil.copy(out / "figures/gap.png", out / "figures/my-copy.png")
    (out / "witnesses/notes.json").write_text("{}")
    (out / "figures/gap.pdf").write_text("annotated")
    audit(claims=[stated("sound", small)], out=out)
    assert names(out / "figures") == {"my-copy.png", "gap.pdf"}
    assert names(out / "witnesses") == {"notes.json", *(Path(path).name for path in toy()[0].witnesses)}


def test_only_a_new_verdict_on_its_own_claim_removes_a_witness(tmp_path):
    def bounded(id, bound, paper="mine"):
        def check(case):
            yield at_most(case.integer(0, 3), 1 / bound)

        return {"claims": claim(id, domain="plain")(check), "paper": Paper(paper)}

    def witnesses_after(options):
        audit(**options, effort=0.02, out=tmp_path)
        kept = [json.loads(path.read_bytes()) for path in tmp_path.glob("witnesses/*")]
        return sorted((each["paper"], each["claim"]) for each in kept)

    a, a_b, theirs = ("mine", "a"), ("mine", "a_b"), ("theirs", "a")
    assert witnesses_after(bounded("a_b", 1)) == [a_b]
    assert witnesses_after(bounded("a", 1)) == [a, a_b]
    assert witnesses_after(bounded("a", 1, "theirs")) == [a, a_b, theirs]
    assert witnesses_after(bounded("a", 0)) == [a, a_b, theirs]  # It raises, which settles nothing.
    assert witnesses_after(bounded("a", 0.1)) == [a_b, theirs]


def test_what_an_interrupted_audit_left_is_cleared(tmp_path, monkeypatch):
    def write_and_stop(*args):
        write_bytes(*args)
        raise KeyboardInterrupt

    write_folder(tmp_path, {"figures/a.png": b"a"})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(ownership, "write_bytes", write_and_stop)
        write_folder(tmp_path, {"figures/b.png": b"b", "report.html": b""})
    write_folder(tmp_path, {})
    assert names(tmp_path) == {LEDGER}


@pytest.mark.parametrize(
    "damage", [lambda text: text[:-9], lambda text: text.replace("figures/", "figures/../")]
)
def test_a_damaged_ledger_deletes_nothing(tmp_path, damage):
    write_folder(tmp_path, {"figures/a.png": b"a", "a.png": b"a"})
    (tmp_path / LEDGER).write_text(damage((tmp_path / LEDGER).read_text()))
    write_folder(tmp_path, {})
    assert names(tmp_path) == {LEDGER, "figures/a.png", "a.png"}
