from itertools import pairwise

from lemmas.mormax.certificate import too_many_escape_steps
from lemmas.mormax.constants import usual_bound
from lemmas.mormax.examples import RARE_STATE, TIGHT_CYCLE, WIDE_ROWS
from verify import Case, Checks, at_most, claim, require


@claim(
    "lemma-3",
    source="Lemma 3",
    rests_on=["non-nice-visits", "update-count", "failure-f"],
    probability=lambda s: s.delta1,
    examples=[RARE_STATE, TIGHT_CYCLE],
    readings=["line-19", "qprev", "model", "nice", "root", "escape", "ties=last", "ties=random"],
    certificate=too_many_escape_steps,
    quantity="escape steps",
)
def lemma_3(case: Case) -> Checks:
    r"""With probability $1 - \delta_1$, the number of steps with $e_t > \varepsilon_1/V_{\max}$ is at most
    $12mNKH^2 + 2H\sqrt{12(\varepsilon_1/V_{\max})\,mNKH\ln(1/\delta_1)} + 4H\ln(1/\delta_1)$."""
    yield at_most(case.run.escape_steps, case.setting.escape_bound)


@claim(
    "lemma-3.repaired",
    probability=lambda s: s.delta1,
    any_m=True,
    examples=[RARE_STATE, WIDE_ROWS],
    quantity="escape steps",
)
def repaired(case: Case) -> Checks:
    r"""With probability $1 - \delta_1$, the number of steps with $e_t > \varepsilon_1/V_{\max}$ is at most
    $2H(V_{\max}/\varepsilon_1)(b + \ln(H/\delta_1))$, where $b$ counts the non-nice visits and the
    changes of $Q$.

    This is the usual argument, and holds for any agent. The windows that start at the steps of one residue
    modulo $H$ are disjoint, so at most $b$ of them hold an escape, and Ville's inequality bounds how many
    can have been likely to. The printed bound lacks the factor $V_{\max}/\varepsilon_1$.
    """
    run = case.run
    require(run.settled, "a run that settles")
    changes = sum(old.Q is not new.Q for old, new in pairwise(run.beliefs))
    yield at_most(run.escape_steps, usual_bound(case.setting, run.non_nice_visits.low + changes))
