import pytest

from verify.base.errors import InputError
from verify.mdp.load import load_mdp


def test_keys_and_a_start():
    mdp = load_mdp("lock: n=1e1, k=3", start="7")
    assert (mdp.N, mdp.K, mdp.start.argmax()) == (10, 3, 7)
    assert load_mdp("rare-state:q=1/4").P.row(0, 0) == {0: 0.75, 1: 0.25}


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("RiverSwim", "did you mean riverswim"),
        ("model.xlsx", r"name a \.csv or \.npz file"),
        ("", "unknown MDP"),
        ("riverswim:states=3", "unknown key 'states': riverswim takes n"),
        ("riverswim:12", "key=value"),
        ("riverswim:n=4,n=5", "twice"),
        ("riverswim:n=2", "n must be at least 3"),
        ("riverswim:n=4.5", "whole number"),
        ("riverswim:n=1e999999999", "whole number"),
        ("riverswim:n=1e12", "too many states"),
        ("random:n=1e5,k=50,successors=1000", "too many edges"),
        ("random:n=2,successors=3", "at most n"),
        ("lock:k=1e9", "too many actions"),
        ("lock:seed=-1", "seed"),
        ("rare-state:q=0", "q must lie"),
        ("rare-state:q=nan", "must be a number"),
        ("lower-bound:gap=0.3", "gap must lie"),
        ("ring:n=3,at=3", "at must be"),
    ],
)
def test_a_bad_spec_is_named(spec, message):
    with pytest.raises(InputError, match=message):
        load_mdp(spec)


def test_bad_options_are_named():
    with pytest.raises(InputError, match="'9' is not one of the states"):
        load_mdp("riverswim", start="9")
    with pytest.raises(InputError, match="episodes"):
        load_mdp("riverswim", episodes="never")


@pytest.mark.parametrize("name", ["a.csv", "a.npz"])
def test_what_is_no_file(tmp_path, name):
    path = tmp_path / name
    with pytest.raises(InputError, match=f"{name}: there is no such file"):
        load_mdp(path)
    path.mkdir()
    with pytest.raises(InputError, match="is a directory"):
        load_mdp(path)
    path.rmdir()
    path.touch()
    with pytest.raises(InputError, match="is empty"):
        load_mdp(path)


def test_odd_file_names(tmp_path):
    path = tmp_path / "riverswim:n=3 (copy).CSV"
    path.write_text("state,action,next_state,probability,reward\n0,0,0,1,1\n")
    assert load_mdp(str(path)).name == path.name
    with pytest.raises(InputError, match="takes encoding"):
        load_mdp(f"{path}:layout=quantecon")
