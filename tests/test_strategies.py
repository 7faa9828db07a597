import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

import verify
from verify.strategies import mdps, parameters

FIXED = settings(derandomize=True, database=None, deadline=None)


@FIXED
@given(st.data())
def test_what_is_drawn_can_be_run(data):
    mdp = data.draw(mdps(max_states=6, max_actions=2))
    assert mdp.N <= 6 and mdp.K <= 2 and mdp.P @ np.ones(mdp.N) == pytest.approx(1)
    setting = verify.run(mdp, "rmax", steps=1, **data.draw(parameters(mdp))).setting
    assert setting.epsilon < setting.vmax


def test_a_failure_shrinks_to_round_numbers():
    """How small N and K get differs between versions of Hypothesis."""
    mdp = find(mdps(), lambda mdp: mdp.P.sizes.max() > 1, settings=FIXED)
    assert (set(mdp.P.prob), set(mdp.R.flat)) == ({0.5, 1}, {0, 1})
