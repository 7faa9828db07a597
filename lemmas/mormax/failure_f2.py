from lemmas.mormax.examples import TIGHT_CYCLE
from lemmas.mormax.models import beliefs, require_standard_vmax
from verify import Case, Checks, Number, Setting, at_most, claim, require

QUANTITY = "|(P − P̂)·V*| of a known pair"


def chance(s: Setting) -> Number:
    return s.N * s.K * s.delta1


@claim(
    "failure-f2",
    source="§3.4",
    rests_on=["lemma-2"],
    probability=chance,
    examples=[TIGHT_CYCLE],
    readings=["line-19", "qprev", "model"],
    quantity=QUANTITY,
)
def failure_f2(case: Case) -> Checks:
    r"""$P(F'') \le NK\delta_1$, where $F''$ is the event that some known pair's row in the model misses
    $P \cdot V^*$ by more than $\varepsilon_2$.

    A pair whose first batch is rejected is known, and yet its row is still the self-loop.
    """
    run, s = case.run, case.setting
    require(run.F2 is not None, "a run that settles")
    for when, now in beliefs(run):
        yield at_most(run.optimal_miss(now), s.eps2, ceiling=s.vmax, where=when)


@claim(
    "failure-f2.repaired", rests_on=["lemma-2"], probability=chance, covers=["theorem-1"], quantity=QUANTITY
)
def repaired(case: Case) -> Checks:
    r"""$P(F'') \le NK\delta_1$ if $V_{\max} \ge R_{\max}/(1-\gamma)$.

    The printed argument allows for one batch of each pair, though the data pick which of many is adopted.
    """
    require_standard_vmax(case)
    yield from failure_f2(case)
