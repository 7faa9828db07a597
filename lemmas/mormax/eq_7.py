from lemmas.mormax.examples import RETURN_COIN, SWAPPED_CYCLE
from lemmas.mormax.models import M_tilde, beliefs, optimal_policy, require_standard_vmax, value
from verify import Case, Checks, at_most, claim

QUANTITY = "value of π* in M̃, against its value in M̂"


@claim(
    "eq-7",
    source="§3.4, Eq. 7",
    rests_on=["lemma-5"],
    any_m=True,
    examples=[SWAPPED_CYCLE, RETURN_COIN],
    readings=["line-19", "qprev", "model"],
    quantity=QUANTITY,
)
def eq_7(case: Case) -> Checks:
    r"""The value of $\pi^*$ in $\hat M_t$ is at least its value in $\tilde M_t$."""
    run, s = case.run, case.setting
    best = optimal_policy(run)
    for when, now in beliefs(run):
        yield at_most(
            value(run, M_tilde(run, now), best), value(run, now.model, best), scale=s.vmax, where=when
        )


@claim("eq-7.repaired", rests_on=["lemma-5.repaired"], any_m=True, covers=["theorem-1"], quantity=QUANTITY)
def repaired(case: Case) -> Checks:
    r"""Eq. 7 holds if $V_{\max} \ge R_{\max}/(1-\gamma)$."""
    require_standard_vmax(case)
    yield from eq_7(case)
