from lemmas.mormax.examples import CHANGING_NICE_SET
from lemmas.mormax.models import M_bar, beliefs, value
from verify import Case, Checks, at_most, claim


@claim(
    "eq-5",
    source="§3.4, Eq. 5",
    rests_on=["lemma-4"],
    any_m=True,
    examples=CHANGING_NICE_SET,
    quantity="value in M̂, less value in M̄",
)
def eq_5(case: Case) -> Checks:
    r"""The value of $\pi_t$ in $\bar M_t$ is at least its value in $\hat M_t$, less $\varepsilon_1$."""
    run, s = case.run, case.setting
    for when, now in beliefs(run):
        loss = value(run, now.model, now.policy) - value(run, M_bar(run, now), now.policy)
        yield at_most(loss, s.eps1, scale=s.vmax, where=when)
