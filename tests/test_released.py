"""What earlier releases stored still opens whole. test_api.py and test_examples.py run the released docs."""

import gzip
import json
from pathlib import Path

import pytest

import verify

STORED = Path(__file__).parent / "stored" / "fd36630"
WITNESSES = json.loads(gzip.decompress((STORED / "witnesses.json.gz").read_bytes()))
READINGS = json.loads(gzip.decompress((STORED / "readings.json.gz").read_bytes()))
OLDEST = STORED.with_name("format-1")
OLDEST_WITNESSES = json.loads(gzip.decompress((OLDEST / "witnesses.json.gz").read_bytes()))
AUDIT = json.loads(gzip.decompress((OLDEST / "audit.json.gz").read_bytes()))
WITHDRAWN = ("eq-7", "failure-f2", "rmax-special-case")
REPLAYED_WITH = {"own_claims": {"claims": STORED / "own_claims.py"}, "ucb-h": {"agent": "ucb-h:c=0"}}


@pytest.mark.parametrize(
    ("group", "name"), [(group, name) for group in WITNESSES for name in WITNESSES[group]]
)
def test_each_witness_confirms(group, name):
    result = verify.replay(WITNESSES[group][name], **REPLAYED_WITH.get(group, {}))
    assert result.confirmed, result.text


@pytest.mark.parametrize("name", READINGS)
def test_each_run_reads_as_it_did(name):
    run = verify.load_run(STORED / f"run-{name}.gz")
    assert READINGS[name] == {
        "summary": run.summary(),
        "Q": [[[str(q) for q in row] for row in belief.Q.tolist()] for belief in run.beliefs],
        "updates": [[u.t, u.x, u.a, u.batch.counts.tolist(), u.accepted] for u in run.updates],
    }


@pytest.mark.parametrize(
    ("group", "name"), [(group, name) for group in OLDEST_WITNESSES for name in OLDEST_WITNESSES[group]]
)
def test_each_of_the_oldest_witnesses_confirms(group, name):
    file = OLDEST / f"{group}.py"
    result = verify.replay(OLDEST_WITNESSES[group][name], claims=file if file.exists() else None)
    assert result.confirmed, result.text
    if result.claim in WITHDRAWN:
        assert result.caveat.startswith("It refutes only the other reading") and result.caveat in result.text


def keys(value, path=""):
    """The path to each key of a document."""
    if isinstance(value, list):
        return {key for entry in value for key in keys(entry, path)}
    if not isinstance(value, dict) or path.endswith("unmet"):
        return set()
    return {
        key for name, entry in value.items() for key in {f"{path}.{name}", *keys(entry, f"{path}.{name}")}
    }


@pytest.mark.slow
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
