from collections.abc import Iterable

from lemmas.mormax.examples import TIGHT_CYCLE
from lemmas.mormax.models import beliefs, defined_beliefs, require_standard_vmax
from verify import Belief, Case, Checks, Number, Setting, at_most, claim, require

QUANTITY = "|(P − P̂)·V*| of a known pair"


def chance(s: Setting) -> Number:
    return s.N * s.K * s.delta1


def accuracy(case: Case, models: Iterable[tuple[str, Belief]]) -> Checks:
    run, s = case.run, case.setting
    misses = {when: run.optimal_miss(now) for when, now in models}
    require(run.settled or max(misses.values()) > s.eps2 + s.tolerance, "a run that settles")
    for when, miss in misses.items():
        yield at_most(miss, s.eps2, ceiling=s.vmax, where=when)


@claim(
    "failure-f2",
    source="§3.4",
    rests_on=["lemma-2"],
    probability=chance,
    examples=[TIGHT_CYCLE],
    readings=["listing"],
    quantity=QUANTITY,
)
def failure_f2(case: Case) -> Checks:
    r"""$P(F'') \le NK\delta_1$, where $F''$ is the event that some known pair's row in the model misses
    $P \cdot V^*$ by more than $\varepsilon_2$.

    The paper states it of §3.1's model, which is what we try. Its argument has a gap: it allows for one batch
    of each pair, though the data pick which of many is used.
    """
    yield from accuracy(case, defined_beliefs(case.run))


@claim(
    "failure-f2.repaired", rests_on=["lemma-2"], probability=chance, covers=["theorem-1"], quantity=QUANTITY
)
def repaired(case: Case) -> Checks:
    r"""$P(F'') \le NK\delta_1$ for the listing's model too, if $V_{\max} \ge R_{\max}/(1-\gamma)$.

    The printed argument has the same gap here.
    """
    require_standard_vmax(case)
    yield from accuracy(case, beliefs(case.run))
