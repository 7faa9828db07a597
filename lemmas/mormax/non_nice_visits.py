from lemmas.mormax.examples import TIGHT_CYCLE, UNLUCKY_FORK
from lemmas.mormax.models import require_standard_vmax
from verify import Case, Checks, at_most, claim, require


@claim(
    "non-nice-visits",
    source="§3.3",
    rests_on=["eq-1", "update-count"],
    examples=[TIGHT_CYCLE, UNLUCKY_FORK],
    readings=["line-19", "qprev", "model", "nice"],
    quantity="steps on a pair that is not nice",
)
def non_nice_visits(case: Case) -> Checks:
    r"""Off $F$, the agent takes a pair outside $L_t$ at most $2m\kappa + 2mNK$ times."""
    s = case.setting
    require(case.run.F is False, "a run off F")
    yield at_most(case.run.non_nice_visits, 2 * s.m * s.kappa + 2 * s.m * s.N * s.K)


@claim("non-nice-visits.repaired", any_m=True, quantity="steps on a pair that is not nice")
def repaired(case: Case) -> Checks:
    r"""If $V_{\max} \ge R_{\max}/(1-\gamma)$ and every adopted row is within $6\varepsilon_2/V_{\max}$ of the
    truth in $L_1$, the agent takes a pair outside $L_t$ at most $mNK$ times.

    Making that premise likely takes an $m$ that grows like $N$, as R-max's does. So this does not
    serve the proof.
    """
    require_standard_vmax(case)
    s = case.setting
    require(not s.learn_rewards, "known rewards")
    for now in case.run.beliefs:
        distance = now.model.P.distance(case.mdp.P)[now.known]
        require((distance <= 6 * s.eps2 / s.vmax).all(), "rows that are accurate in L1")
    yield at_most(case.run.non_nice_visits, s.m * s.N * s.K)
