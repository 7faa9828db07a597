"""The search finds each kind of slip that needs more than a plain climb, and wrongs no true sibling."""

import pytest

from tests.search.hard import LEMMAS
from tests.search.lemmas import plain


@pytest.mark.slow
@pytest.mark.parametrize("lemma", LEMMAS)
def test_the_slip_is_found_and_the_lemma_holds(lemma):
    assert plain(lambda case: lemma(case, 1), effort=1)["verdict"] == "refuted"
    assert plain(lambda case: lemma(case, 0), effort=0.1)["verdict"] == "held"
