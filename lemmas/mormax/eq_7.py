from collections.abc import Iterable

from lemmas.mormax.examples import RETURN_COIN, SWAPPED_CYCLE
from lemmas.mormax.models import (
    M_tilde,
    beliefs,
    defined_beliefs,
    optimal_policy,
    require_standard_vmax,
    value,
)
from verify import Belief, Case, Checks, at_most, claim

QUANTITY = "value of π* in M̃, against its value in M̂"


def optimism(case: Case, models: Iterable[tuple[str, Belief]]) -> Checks:
    run, best = case.run, optimal_policy(case.run)
    for when, now in models:
        auxiliary, modelled = value(run, M_tilde(run, now), best), value(run, now.model, best)
        yield at_most(auxiliary, modelled, scale=case.setting.vmax, where=when)


@claim(
    "eq-7",
    source="§3.4, Eq. 7",
    rests_on=["lemma-5"],
    any_m=True,
    examples=[SWAPPED_CYCLE, RETURN_COIN],
    readings=["listing"],
    quantity=QUANTITY,
)
def eq_7(case: Case) -> Checks:
    r"""The value of $\pi^*$ in $\hat M_t$ is at least its value in $\tilde M_t$.

    The paper states it of §3.1's model, which is what we try. The listing builds another.
    """
    yield from optimism(case, defined_beliefs(case.run))


@claim("eq-7.repaired", rests_on=["lemma-5.repaired"], any_m=True, covers=["theorem-1"], quantity=QUANTITY)
def repaired(case: Case) -> Checks:
    r"""Eq. 7 holds of the listing's model too, if $V_{\max} \ge R_{\max}/(1-\gamma)$."""
    require_standard_vmax(case)
    yield from optimism(case, beliefs(case.run))
