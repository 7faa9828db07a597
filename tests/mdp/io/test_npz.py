import io
import zipfile

import numpy as np
import pytest
from scipy import sparse

from tests.mdp.forest import VALUES, P, R
from verify.base.errors import InputError
from verify.mdp import limits
from verify.mdp.load import load_mdp
from verify.mdp.solution import solve_mdp

STACK = sparse.csr_array(P.reshape(6, 3))
CSR = {f"P_{part}": getattr(STACK, part) for part in ("data", "indices", "indptr", "shape")}
PAIRS = {"s_indices": [0, 1, 2] * 2, "a_indices": [0, 0, 0, 1, 1, 1]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "forest.npz"


@pytest.mark.parametrize(
    "arrays",
    [
        {"P": P, "R": R, "unread": np.array([{}])},
        {"P": P.astype(">f8"), "R": R.astype(np.float16)},
        {"Q": P.transpose(1, 0, 2), "R": R},
        {**CSR, "R": R, "layout": "pymdptoolbox"},
        {**CSR, "R": R.T.ravel(), **PAIRS},
    ],
)
@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_the_forest(path, arrays, save):
    save(path, **arrays)
    mdp = load_mdp(path)
    assert mdp.name == "forest.npz"
    assert solve_mdp(mdp, 0.9).v == pytest.approx(VALUES, abs=1e-9)


def test_the_layout_is_given_in_the_file_or_after_its_name(path):
    np.savez(path, **CSR, R=R)
    with pytest.raises(InputError, match="give layout="):
        load_mdp(path)
    assert solve_mdp(load_mdp(f"{path}:layout=pymdptoolbox"), 0.9).v == pytest.approx(VALUES)
    np.savez(path, **CSR, R=R, layout="pymdptoolbox")
    with pytest.raises(InputError, match="the file's layout is 'pymdptoolbox'"):
        load_mdp(f"{path}:layout=quantecon")


@pytest.mark.parametrize(("start", "law"), [(2, [0, 0, 1]), ([0.5, 0.5, 0], [0.5, 0.5, 0])])
def test_a_stored_start(path, start, law):
    np.savez(path, P=P, R=R, start=start)
    assert load_mdp(path).start.tolist() == law
    assert load_mdp(path, start="1").start.tolist() == [0, 1, 0]


def test_nothing_is_unpickled(path):
    class Marker:
        def __reduce__(self):
            return open, (str(path.with_name("unpickled")), "w")

    np.savez(path, P=np.array([Marker()]), R=R)
    with pytest.raises(InputError, match="P holds Python objects"):
        load_mdp(path)
    assert not path.with_name("unpickled").exists()


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ((2, 10**9, 10**9), "too many states"),
        ((4, 10**5, 10**5), "too large"),
        ((2, 1000, 1000), "shorter than its shape"),
        ((-1, 3, 3), "not a readable"),
    ],
)
def test_a_header_is_checked_before_its_array_is_made(path, shape, message):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": shape})
    np.savez(path, R=R)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("P.npy", header.getvalue())
    with pytest.raises(InputError, match=message):
        load_mdp(path)


def test_a_small_file_that_unpacks_past_the_limit(path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    np.savez_compressed(path, P=np.zeros((2, 300, 300)), R=R)
    assert path.stat().st_size < 100_000
    with pytest.raises(InputError, match="too large"):
        load_mdp(path)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"arr_0": P, "arr_1": R}, "must hold R and one of P.*'arr_0'"),
        ({"P": P, "Q": P, "R": R}, "one of P, Q"),
        ({"P": P.astype(str), "R": R}, "real numbers"),
        ({"P": P, "R": R, "layout": b"\xff"}, "layout"),
        ({"P": P, "R": R, "start": 7}, "start '7'"),
        ({**CSR, "R": R, "P_indices": STACK.indices + 5}, "not a valid CSR"),
        ({**CSR, "R": R, "P_indices": STACK.indices + 0.5}, "whole numbers"),
        ({**CSR, "R": R, "P_shape": [10**12, 3]}, "too many edges"),
    ],
)
def test_bad_contents_are_named(path, arrays, message):
    np.savez(path, **arrays)
    with pytest.raises(InputError, match=message):
        load_mdp(path)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_damaged_file_is_refused_or_read_rightly(path, save):
    save(path, P=P, R=R)
    whole, refused = path.read_bytes(), 0
    for i in range(0, len(whole), 3):
        for damaged in (whole[:i], whole[:i] + bytes([whole[i] ^ 0x55]) + whole[i + 1 :]):
            path.write_bytes(damaged)
            try:
                assert solve_mdp(load_mdp(path), 0.9).v == pytest.approx(VALUES)
            except InputError:
                refused += 1
    assert refused > len(whole) / 3


def test_options_name_the_keys(tmp_path):
    path = tmp_path / "own.npz"
    np.savez(path, T=P.transpose(1, 2, 0), P=R, Q=np.zeros(3), mu=[[0], [0], [1]])
    best = solve_mdp(load_mdp(f"{path}:P=T,R=P,start=mu,layout=matlab"), 0.9)
    assert (best.v, best.start_value) == (pytest.approx(VALUES), pytest.approx(VALUES["2"]))
    with pytest.raises(InputError, match=r"holds \['T', .*P=NAME,R=NAME"):
        load_mdp(path)
    with pytest.raises(InputError, match="R=pay names none of its arrays"):
        load_mdp(f"{path}:P=T,R=pay")
