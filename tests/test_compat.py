"""Programs and files of the first release work unchanged. test_api.py checks its names."""

import gzip
import json
import re
from pathlib import Path

import pytest

import verify
from verify.audits.loading import load_claims

STORED = Path(__file__).parent / "stored" / "format-1"
WITNESSES = json.loads(gzip.decompress((STORED / "witnesses.json.gz").read_bytes()))
AUDIT = json.loads(gzip.decompress((STORED / "audit.json.gz").read_bytes()))
WITHDRAWN = ("eq-7", "failure-f2", "rmax-special-case")


@pytest.mark.parametrize(
    ("group", "name"), [(group, name) for group in WITNESSES for name in WITNESSES[group]]
)
def test_each_witness_confirms(group, name):
    file = STORED / f"{group}.py"
    result = verify.replay(WITNESSES[group][name], claims=file if file.exists() else None)
    assert result.confirmed, result.text
    if result.claim in WITHDRAWN:
        assert result.caveat.startswith("It refutes only the other reading") and result.caveat in result.text


def test_the_example_gives_the_same_verdicts_and_the_same_witness_files():
    result = verify.audit(claims=STORED / "my_paper.py", effort=0.3)
    assert result.verdicts == {"unknown-steps": "held", "optimism": "refuted"}
    assert "witnesses/optimism_standard_search.json" in result.witnesses


def test_a_file_with_no_paper_keeps_mormax_with_its_constants_and_instruments():
    result = verify.audit(claims=STORED / "older_claims.py", effort=0.3)
    assert result.verdicts == dict.fromkeys(["few-steps", "never-F", "small-eps2"], "refuted")
    assert result["small-eps2"]["agent"] == "mormax"


def keys(value, path=""):
    """The path to each key of a document."""
    if isinstance(value, list):
        return {key for entry in value for key in keys(entry, path)}
    if not isinstance(value, dict) or path.endswith("unmet"):
        return set()
    return {
        key for name, entry in value.items() for key in {f"{path}.{name}", *keys(entry, f"{path}.{name}")}
    }


def test_an_audit_has_every_key_and_verdict_that_it_had():
    new = verify.audit("tight-cycle", gamma=0.5, epsilon=0.05, vmax="tight", effort=0.02)
    assert keys(AUDIT) - keys(new.document) == set()
    changed = {old["id"] for old in AUDIT["claims"] if new[old["id"]]["verdict"] != old["verdict"]}
    assert changed == {
        "failure-f2",
        "rmax-special-case",
        "eq-1",
    }  # eq-1 now leaves out runs in F″, like this.
    for old in AUDIT["claims"]:
        same = ("status", "where", "witnesses", "repair")
        assert old["id"] in changed or all(new[old["id"]][key] == old[key] for key in same), old["id"]


@pytest.mark.parametrize(
    ("source", "id"),
    [
        ("lemmas", "theorem-1"),
        ("lemmas.eq_1", "eq-1.repaired"),
        ("lemmas.mormax_fresh", "fresh-mistakes"),
        ("lemmas.rivals", "keep-accuracy"),
    ],
)
def test_released_names_select_the_same_claims(source, id):
    ids = {claim.id for claim in load_claims(source)}
    assert id in ids and "hoeffding" not in ids


def test_the_rest_of_the_harness_names_nothing_of_mormax():
    home = Path(verify.__file__).parent
    files = [path for path in home.rglob("*") if path.suffix in (".py", ".html", ".css")]
    words = re.compile(r"ε[₁₂]|δ₁|\beps2\b|delta1|\bnice\b|line.19|qprev", re.IGNORECASE)
    naming = {path.relative_to(home).as_posix() for path in files if words.search(path.read_text("utf-8"))}
    # Delayed Q-learning has an ε₁ of its own.
    assert naming - {"agents/library/delayed_q.py"} == {"compat.py", "cli/options.py"}
