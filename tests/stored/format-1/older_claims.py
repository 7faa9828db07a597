"""Claims that lean on what the first release gave to every file: Mormax, its constants and its instruments."""

from verify import at_most, claim, example

SMALL_BATCHES = example("chain:n=3", gamma=0.5, m=30)


@claim("few-steps", probability=lambda s: 0.02, any_m=True, examples=[SMALL_BATCHES], only_examples=True)
def few_steps(case):
    """Which seeds fail depends on where the instruments cut the walk."""
    yield at_most(case.run.steps % 2, 0)


@claim("never-F", agent="rmax", any_m=True, examples=[SMALL_BATCHES], only_examples=True, readings=["nice"])
def never_F(case):
    run = case.run
    yield at_most(int(run.F) + int((run.nice(run.beliefs[-1]) != run.beliefs[-1].known).sum()), 0)


@claim("small-eps2", any_m=True)
def small_eps2(case):
    yield at_most(case.setting.eps2 * case.choose([1, 2]), case.setting.vmax)
