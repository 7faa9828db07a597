"""What the release fd36630 stored still opens whole. test_api.py and test_examples.py run its docs."""

import gzip
import json
from pathlib import Path

import pytest

import verify

STORED = Path(__file__).parent / "stored" / "fd36630"
WITNESSES = json.loads(gzip.decompress((STORED / "witnesses.json.gz").read_bytes()))
READINGS = json.loads(gzip.decompress((STORED / "readings.json.gz").read_bytes()))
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
