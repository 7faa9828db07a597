from lemmas.mormax.models import M_tilde, beliefs, optimal_policy, value
from verify import Case, Checks, at_most, claim, require


@claim(
    "eq-8", source="§3.4, Eq. 8", rests_on=["lemma-4"], any_m=True, quantity="V*, less the value of π* in M̃"
)
def eq_8(case: Case) -> Checks:
    r"""Off $F''$, the value of $\pi^*$ in $\tilde M_t$ is at least $V^* - \varepsilon_1$."""
    run, s = case.run, case.setting
    require(not run.F2, "a run off F″")
    best = optimal_policy(run)
    for when, now in beliefs(run):
        yield at_most(run.optimal.V - value(run, M_tilde(run, now), best), s.eps1, scale=s.vmax, where=when)
