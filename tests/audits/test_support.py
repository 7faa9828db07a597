import verify
from verify import at_most, claim, example, require

CASES = [example("tight-cycle", gamma=0.5), example("tight-cycle", gamma=0.5, vmax="tight")]


def stated(id, false_in=(), needs=None, **options):
    def check(case):
        require(needs in (None, case.setting.regime))
        yield at_most(1 + (case.setting.regime in false_in), 1)

    return claim(id, examples=CASES, only_examples=True, **options)(check)


def top(*claims):
    return verify.audit(
        claims=[*claims, stated("step", rests_on=["base"]), stated("top", rests_on=["step"])]
    )["top"]


def test_a_true_statement_loses_its_argument_through_others():
    entry = top(stated("base", false_in=["tight"]))
    assert (entry["verdict"], entry["cut_by"], entry["cut_in"]) == ("held", ["base"], {"tight": ["base"]})


def test_a_repair_that_covers_the_use_keeps_the_argument():
    assert top(stated("base", ["tight"]), stated("base.repaired", covers=["step"]))["cut_by"] == []


def test_a_repair_for_another_use_does_not():
    assert top(stated("base", ["tight"]), stated("base.repaired"))["cut_by"] == ["base"]


def test_a_repair_covers_only_the_regimes_in_which_it_held():
    repair = stated("base.repaired", needs="standard", covers=["step"])
    assert top(stated("base", ["standard", "tight"]), repair)["cut_in"] == {"tight": ["base"]}
