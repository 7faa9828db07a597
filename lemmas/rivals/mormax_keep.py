"""What the paper's proof would need of a Mormax that keeps its samples."""

from itertools import pairwise

from lemmas.mormax.constants import delta1, eps2, kappa
from verify import Case, Checks, at_most, claim


@claim(
    "keep-accuracy",
    agent="mormax-keep",
    source="the paper's open question",
    ours=True,
    probability=lambda s: kappa(s) * delta1(s),
    quantity="|(P − P̂)·V| of a row as it is adopted",
)
def accuracy(case: Case) -> Checks:
    r"""With probability $1 - \kappa\delta_1$, each row that is adopted misses $P \cdot V$ by at most
    $\varepsilon_2$, for the $V$ of the step before.

    Lemma 2 does not give this, since that $V$ was computed from some of the row's own samples.
    """
    run, s = case.run, case.setting
    adopted = {update.t: (update.x, update.a) for update in run.updates if update.accepted}
    for before, now in pairwise(run.beliefs):
        if pair := adopted.get(now.t):
            miss = abs(run.miss(now, before.V)[pair])
            yield at_most(miss, eps2(s), ceiling=s.vmax, where=f"t = {now.t:,}, pair {pair}")
