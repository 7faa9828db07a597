from contextlib import chdir

import pytest

import verify
from tests.parallel import paper


@pytest.fixture(scope="session")
def expected(tmp_path_factory):
    """What the user's claims give on one job, undisturbed."""
    folder = paper.write(tmp_path_factory.mktemp("expected"))
    with chdir(folder):
        result = verify.audit(claims="paper.py", out="audit", effort=0.1)
    assert result.verdicts == {"few-updates": "held", "small-rewards": "refuted", "broken": None}
    assert "yield at_most(case.setting.no_such_thing, 1)" in result["broken"]["errors"][0]
    return paper.results(folder / "audit")


@pytest.fixture
def folder(tmp_path):
    return paper.write(tmp_path / "user")
