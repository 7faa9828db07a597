import copy
import json
from pathlib import Path

import pytest

import verify
from verify.base.seeds import digest

STORED = Path(__file__).parents[1] / "stored" / "format-1"


def stored(name):
    return json.loads((STORED / f"{name}.json").read_bytes())


def forged(witness, path, value):
    """Changed by someone who also mends the digest."""
    witness = place = copy.deepcopy(witness)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    del witness["digest"]
    return witness | {"digest": digest(witness)}


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from leaves(value[key], (*path, key))
    else:
        yield path, value


@pytest.mark.parametrize("path", sorted(STORED.glob("witness-*.json")), ids=lambda path: path.stem)
def test_stored_witnesses_still_replay(path):
    assert verify.replay(path).confirmed


def test_any_change_at_all_is_noticed():
    witness = stored("witness-lemma-5")
    for path, value in leaves(witness):
        changed = forged(witness, path, value + 1 if type(value) is int else "2") | {
            "digest": witness["digest"]
        }
        if path[0] in ("format", "kind", "claim", "agent"):
            with pytest.raises(verify.InputError):
                verify.replay(changed)
        elif changed != witness:
            assert not verify.replay(changed).confirmed, path


def test_no_count_of_a_script_can_be_forged():
    witness = stored("witness-sure-path")
    for path, value in leaves(witness["evidence"]["script"], ("evidence", "script")):
        assert not verify.replay(forged(witness, path, value + 1)).confirmed, path


@pytest.mark.parametrize(
    ("name", "path", "value", "why"),
    [
        ("sure-path", ("case", "parameters", "vmax"), "2", "stretch"),
        ("sure-path", ("case", "parameters", "vmax"), "1", "below the largest V*"),
        ("sure-path", ("case", "parameters", "m"), 5, "the m that the theory asks for"),
        ("sure-path", ("case", "parameters", "gamma"), "1e999999999", "fraction"),
        ("sure-path", ("case", "mdp", "edges", 0, 3), "1/2", "sum to 1/2"),
        ("sure-path", ("claim",), "monotone-values", "not violated"),
        ("sure-path", ("claimed",), "5", "the replay gives"),
        ("sure-path", ("regime",), "standard", "the replay gives"),
        ("sure-path", ("evidence", "script"), [], "ends before"),
        ("sure-path", ("evidence", "start"), 1, "impossible"),
        ("sure-path", ("evidence", "margin"), 1, "impossible"),
        ("sure-path", ("evidence",), {"kind": "certificate"}, "rare-state"),
        ("sure-path", ("evidence",), None, "malformed"),
        ("unlikely-path", ("claim",), "lemma-3", "not certain"),
        (
            "unlikely-path",
            ("evidence",),
            {"kind": "seeds", "runs": 16, "exact": False, "size": 10**5},
            "only a probabilistic",
        ),
        ("lemma-5", ("claim",), "lemma-4", ""),
        ("lemma-5", ("case", "choices"), [], "choices"),
        ("seeds", ("evidence", "most"), 2, "2 of 2 fresh runs"),
        ("seeds", ("case", "parameters", "epsilon"), "1/1000", "does not show a chance above 0.1"),
        ("certificate", ("case", "parameters", "epsilon"), "1/1000", "small enough"),
    ],
)
def test_a_forgery_fails_on_its_merits(name, path, value, why):
    result = verify.replay(forged(stored(f"witness-{name}"), path, value))
    assert not result.confirmed
    assert why in result.text


@pytest.mark.parametrize("agent", ["{}:Agent", "{}:Agent:a=1", "mormax:{}:a=1"])
def test_a_witness_never_loads_code(tmp_path, agent):
    code = tmp_path / "agent.py"
    code.write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    with pytest.raises(verify.InputError, match="--agent"):
        verify.replay(forged(stored("witness-sure-path"), ("agent",), agent.format(code)))
    assert not (tmp_path / "ran").exists()


def test_it_prints_what_a_pencil_needs():
    text = verify.replay(stored("witness-sure-path")).text
    assert "(0, 0) pays 9/10 and goes to 1" in text
    assert "backup 47/30 against Q = 4/3: rejected" in text
    assert "V* = (4/3, 2/3), and that policy is worth (6/5, 3/5)." in text
