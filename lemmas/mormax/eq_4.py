from lemmas.mormax.examples import LATE_REWARD
from lemmas.mormax.models import M_bar, beliefs, require_standard_vmax, value
from verify import Case, Checks, at_most, claim


@claim(
    "eq-4",
    source="§3.4, Eq. 4",
    any_m=True,
    examples=[LATE_REWARD],
    readings=["line-19", "qprev"],
    quantity="value in M̄ lost by truncating",
)
def eq_4(case: Case) -> Checks:
    r"""Truncating the value of $\pi_t$ in $\bar M_t$ at $H$ loses at most $\varepsilon_1$.

    The argument needs values in $\bar M_t$ of at most $V_{\max}$, and a tight $V_{\max}$ does not bound them.
    Our counterexample needs a rejected pair to count as known, and so depends on how line 19 is read.
    """
    run, s = case.run, case.setting
    for when, now in beliefs(run):
        M = M_bar(run, now)
        yield at_most(
            value(run, M, now.policy) - value(run, M, now.policy, s.H), s.eps1, scale=s.vmax, where=when
        )


@claim(
    "eq-4.repaired",
    any_m=True,
    covers=["theorem-1", "near-optimality"],
    quantity="value in M̄ lost by truncating",
)
def repaired(case: Case) -> Checks:
    r"""Eq. 4 holds if $V_{\max} \ge R_{\max}/(1-\gamma)$."""
    require_standard_vmax(case)
    yield from eq_4(case)
