from lemmas.mormax.eq_3 import RARE_ESCAPE
from lemmas.mormax.examples import CHANGING_NICE_SET, LATE_REWARD
from verify import Bracket, Case, Checks, at_most, claim, require


@claim(
    "near-optimality",
    source="§3.4",
    rests_on=[f"eq-{i}" for i in range(2, 9)],
    any_m=True,
    examples=[RARE_ESCAPE, LATE_REWARD, *CHANGING_NICE_SET],
    quantity="V*, less the agent's value",
)
def near_optimality(case: Case) -> Checks:
    r"""Off the failure events, a step with $e_t \le \varepsilon_1/V_{\max}$ is no mistake:
    $V^A_t \ge V^*(x_t) - \varepsilon$.

    This is what Eqs. 2 to 8 add up to. Of the failure events they use only $F''$, so we exclude only that.
    """
    run, s = case.run, case.setting
    require(not run.F2, "a run off F″")
    for span in run.spans:
        if (calm := span.visited & (span.escape.high <= s.eps1 / s.vmax)).any():
            loss = Bracket(run.optimal.V - span.value.high, run.optimal.V - span.value.low)
            yield at_most(loss, s.epsilon, among=calm, scale=s.vmax, where=f"t = {span.t:,}")
