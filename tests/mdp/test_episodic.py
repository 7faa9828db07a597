from fractions import Fraction

import pytest

import verify
from tests.oracles.episodes import best_value, staged_mdp
from verify.mdp.episodic import with_horizon
from verify.mdp.io.encoding import from_json, to_json
from verify.mdp.solution import solve_stages


def bandit(*rewards):
    return verify.from_edges((0, a, 0, 1, r) for a, r in enumerate(rewards))


@pytest.mark.parametrize(
    ("rewards", "mapped", "unit"),
    [
        ((0.25, 0.5), [0.25, 0.5], 1),
        ((2, 3, 6), [0, 0.25, 1], 4),
        ((-1, 0, 1), [0, 0.5, 1], 2),
        ((-0.5, -0.25), [0, 1], 0.25),
        ((7, 7), [0, 0], 7),
    ],
)
def test_rewards_outside_the_unit_interval_are_mapped_onto_it(rewards, mapped, unit):
    for mdp in (bandit(*rewards), bandit(*rewards).exact()):
        episodic = with_horizon(mdp, 2)
        assert (episodic.R[1, 0].tolist(), episodic.unit) == (mapped, unit)
        assert [note.endswith("were mapped onto [0, 1].") for note in episodic.notes] == [True] * (unit != 1)


def test_stages_with_shifts_of_their_own_share_one_map():
    mdp = verify.in_stages([bandit(-2, 0), bandit(1, 2)]).exact()
    assert with_horizon(mdp, 3).R[:, 0].tolist() == [[0, 0.5], [0.75, 1], [0.75, 1]]
    assert solve_stages(mdp, 3).start_value == 4


def test_the_first_stage_s_values_are_in_the_user_s_units():
    mdp = staged_mdp(1)
    optimum = solve_stages(mdp, 5)
    assert all(abs(Fraction(optimum.v[str(x)]) - best_value(mdp, 5, x)) <= optimum.error for x in range(3))
    assert 0 < optimum.error < 1e-12


def test_stages_are_stored_whole():
    mdp = staged_mdp(2)
    assert (with_horizon(from_json(to_json(mdp)), 4).optimal.Q == with_horizon(mdp, 4).optimal.Q).all()
    with pytest.raises(verify.InputError, match="an earlier stage differs"):
        from_json(to_json(mdp) | {"earlier": [to_json(bandit(1).exact())]})


def test_an_mdp_is_stationary_if_the_stages_within_its_horizon_are_alike():
    mdp = verify.in_stages([bandit(0, 1), bandit(0, 1), bandit(1, 0)])
    assert [with_horizon(mdp, H).is_stationary for H in (1, 2, 3)] == [True, True, False]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: verify.in_stages([]), "a list of MDPs"),
        (lambda: verify.in_stages([bandit(0), bandit(0, 1)]), "stage 1 must have the states of stage 0"),
        (lambda: verify.in_stages([staged_mdp(0)]), "stages of its own"),
        (lambda: verify.solve_mdp(staged_mdp(0), 0.5), "can only be episodic"),
        (lambda: verify.run(staged_mdp(0), "rmax"), "can only be episodic"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(verify.InputError, match=message):
        call()
