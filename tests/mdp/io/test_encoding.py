import json
from dataclasses import replace
from fractions import Fraction

import pytest

from verify.base.errors import InputError
from verify.mdp.build import from_edges
from verify.mdp.io.encoding import from_json, to_json
from verify.mdp.load import load_mdp

# Stored witnesses hold this form, so it must always load.
COIN = """{"name": "coin", "exact": true, "states": ["0", "1"], "actions": [["0"], ["0"]],
"start": ["1", "0"], "edges": [[0, 0, 0, "1/2", "1"], [0, 0, 1, "1/2", "1"], [1, 0, 0, "1", "0"]],
"shift": "0", "notes": []}"""


def round_trip(mdp):
    return from_json(json.loads(json.dumps(to_json(mdp), allow_nan=False)))


def fields(mdp):
    arrays = mdp.P.offsets, mdp.P.succ, mdp.P.prob, mdp.reward, mdp.start
    return repr(
        [(a.dtype, a.tolist()) for a in arrays] + [mdp.name, mdp.states, mdp.actions, mdp.shift, mdp.notes]
    )


def test_the_stored_form():
    assert to_json(load_mdp("coin").exact()) == json.loads(COIN)
    assert fields(from_json(json.loads(COIN))) == fields(load_mdp("coin").exact())


def test_nothing_is_lost():
    awkward = [("é<b>", "a\n", "end", 1e-300, -1 / 3), ("é<b>", "a\n", "é<b>", 1, 1e100)]
    for mdp in (load_mdp("random:n=7,k=3"), from_edges(awkward, name="x.csv", episodes="absorb")):
        assert fields(round_trip(mdp)) == fields(mdp)
        assert fields(round_trip(mdp.exact())) == fields(mdp.exact())


def test_fractions_that_no_float_holds_are_kept():
    coin = load_mdp("coin").exact()
    mdp = replace(coin, reward=coin.reward + Fraction(1, 3**100))
    assert fields(round_trip(mdp)) == fields(mdp)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('0, "1/2"', '0, "1/3"', "state 0, action 0 sum to 5/6"),
        ('0, "1/2"', f'0, "{10**60 + 1}/{2 * 10**60}"', "state 0, action 0 sum to"),
        ('0, "1/2"', '0, "1e999999999"', "Expected `str` matching"),
        ('0, "1/2"', f'0, "1/{"9" * 5000}"', "Expected `str` matching"),
        ('0, "1/2"', '0, "1/0"', "Expected `str` matching"),
        ('0, "1/2"', "0, 0.5", "Expected `str`"),
        ('0, "1/2"', '0, "0"', "probability 0"),
        ('0, "1/2"', '0, "-1/2"', "out of range"),
        ('"1", "0"]]', '"1", "-1"]]', "reward is out of range"),
        ('"1", "0"]]', f'"1", "{10**400}"]]', "reward is out of range"),
        ("[1, 0, 0,", "[1, 0, 2,", "edge 2 must name"),
        ("[1, 0, 0,", "[1, -1, 0,", "edge 2 must name"),
        ("[1, 0, 0,", "[true, 0, 0,", r"Expected `int`.*edges\[2\]"),
        ("[0, 0, 1,", "[0, 0, 0,", "edge 1 is repeated"),
        (', [1, 0, 0, "1", "0"]', "", "state 1, action 0 has no edges"),
        ('"start": ["1", "0"]', '"start": ["1", "1"]', "'start' sums to 2"),
        ('"start": ["1", "0"]', '"start": ["1"]', "each of the 2 states"),
        ('["0", "1"]', '["0", "0"]', "twice"),
        ('[["0"], ["0"]]', '[["0"], ["0", "1"]]', "same positive number"),
        ('[["0"], ["0"]]', json.dumps([["0"] * 10_001] * 2), "too many actions"),
        ("true", "false", r"Expected `int \| float`"),
        ('"shift": "0", ', "", "missing required field `shift`"),
    ],
    ids=lambda text: text[:24],
)
def test_tampering_is_refused(old, new, message):
    assert old in COIN
    with pytest.raises(InputError, match=message):
        from_json(json.loads(COIN.replace(old, new, 1)))


@pytest.mark.parametrize("exact", [True, False])
def test_junk_in_any_place_is_an_input_error(exact):
    mdp = load_mdp("coin")
    data = to_json(mdp.exact() if exact else mdp)
    places = [(data, key) for key in data] + [(data["edges"][0], i) for i in range(5)]
    places += [(data[key], 0) for key in ("states", "actions", "start", "edges")]
    for holder, key in places:
        kept = holder[key]
        for holder[key] in (None, {}, [[]], [None], float("nan"), float("inf"), 10**400, -1):
            with pytest.raises(InputError):
                from_json(data)
        holder[key] = kept
    with pytest.raises(InputError):
        from_json([])
