import pytest

from lemmas.mormax.agent import Mormax
from verify import Agent, InputError, run
from verify.agents.load import built_in, has_short_name, load_agent
from verify.claims.claim import NO_PAPER

SOURCE = """
from lemmas.mormax.agent import Mormax

class Eager(Mormax):
    def __init__(self, setting, boost=1.0):
        super().__init__(setting)
        self.Q = self.Q * boost

class Plain:
    pass
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    return tmp_path / "mine.py"


def test_each_built_in_loads_under_its_own_name():
    assert {"mormax", "mormax-fresh"} <= set(built_in())
    assert [load_agent(name).name for name in built_in()] == list(built_in())
    assert load_agent(Mormax).name == "mormax" and load_agent("mormax").cls is Mormax


def test_a_users_agent_takes_options_and_its_name_holds_no_path(file):
    result = run("coin", f"{file}:Eager:boost=1.5", gamma=0.5, m=3)
    assert result.agent == "Eager:boost=1.5" and result.trace.initial.Q.tolist() == [[3], [3]]
    assert has_short_name("mormax:x=1", NO_PAPER) and not has_short_name(f"{file}:Eager", NO_PAPER)


@pytest.mark.parametrize(
    ("spec", "message"),
    [("nobody", "unknown agent"), ("{}:Plain", "not a subclass"), ("{}:Absent", "Absent"),
     ("{}:Eager:bost=2", "bost"), ("{}x.py:Eager", "mine.pyx.py")],
)  # fmt: skip
def test_a_bad_name_is_refused(file, spec, message):
    with pytest.raises(InputError, match=message):
        load_agent(spec.format(file))


def test_an_unfinished_agent_is_told_what_it_lacks():
    with pytest.raises(InputError, match="learn and sample_size and wants"):
        load_agent(type("Idle", (Agent,), {}))
