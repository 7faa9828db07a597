from lemmas.mormax.models import M_bar, value
from verify import Case, Checks, at_most, claim, example

# The two values differ only where an escape is possible, yet unlikely enough for the premise.
RARE_ESCAPE = example("rare-state:q=0.001", gamma=0.5, epsilon=0.1, shows="an unlikely escape")


@claim(
    "eq-3",
    source="§3.4, Eq. 3",
    any_m=True,
    examples=[RARE_ESCAPE],
    quantity="truncated value in M̄, less the agent's",
)
def eq_3(case: Case) -> Checks:
    r"""If $e_t \le \varepsilon_1/V_{\max}$, the agent's truncated value is at least that of $\pi_t$ in
    $\bar M_t$, less $\varepsilon_1$.

    Tried at the steps from which no update can come within $H$, where the truncated value is known exactly.
    """
    run, s = case.run, case.setting
    for span in run.spans:
        low, high = span.truncated_value
        calm = span.visited & (low == high) & (span.escape.high <= s.eps1 / s.vmax)
        if calm.any():
            planned = value(run, M_bar(run, span.belief), span.belief.policy, s.H)
            yield at_most(planned - low, s.eps1, among=calm, scale=s.vmax, where=f"t = {span.t:,}")
