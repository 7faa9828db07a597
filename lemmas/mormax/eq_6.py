from lemmas.mormax.models import beliefs, optimal_policy, value
from verify import Case, Checks, at_most, claim


@claim(
    "eq-6",
    source="§3.4, Eq. 6",
    any_m=True,
    by_construction="The agent's policy comes from the harness's own planner.",
    quantity="value of π* in M̂, against the agent's policy's",
)
def eq_6(case: Case) -> Checks:
    r"""In $\hat M_t$, the policy $\pi_t$ is worth at least as much as $\pi^*$."""
    run, s = case.run, case.setting
    best = optimal_policy(run)
    for when, now in beliefs(run):
        yield at_most(
            value(run, now.model, best), value(run, now.model, now.policy), scale=s.vmax, where=when
        )
