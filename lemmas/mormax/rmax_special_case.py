from lemmas.mormax.agent import Mormax
from lemmas.mormax.examples import TIGHT_CYCLE
from lemmas.mormax.models import require_standard_vmax
from verify import Array, Case, Checks, Model, at_most, claim, require, solve


class FirstTestOnly(Mormax):
    def wants(self) -> Array:
        return ~self.known


def same_as_rmax(case: Case) -> Checks:
    s = case.setting
    rmax = Model.self_loops(s.N, s.K, (1 - s.gamma) * s.vmax)
    for update in case.run.updates:
        rmax = rmax.with_row(update.x, update.a, update.batch)
        gap = abs(solve(rmax.P, rmax.R, s.gamma, update.after.V).Q - update.after.Q)
        yield at_most(gap, 0, scale=s.vmax, where=f"gap to R-max's Q at t = {update.t:,}")


@claim(
    "rmax-special-case",
    source="§2",
    agent=FirstTestOnly,
    any_m=True,
    examples=[TIGHT_CYCLE],
    readings=["rmax"],
)
def rmax_special_case(case: Case) -> Checks:
    r"""With line 14 cut to its first test, the algorithm is R-max, whose $V_{\max}$ is
    $R_{\max}/(1-\gamma)$.

    R-max adopts each pair's first batch and values unknown pairs at $V_{\max}$. The two $Q$ are compared.
    """
    if case.setting.reading != "rmax":
        require_standard_vmax(case)
    yield from same_as_rmax(case)


@claim("rmax-special-case.repaired", agent=FirstTestOnly, any_m=True)
def repaired(case: Case) -> Checks:
    r"""With a smaller $V_{\max}$ too, that algorithm is R-max on each run with no rejection."""
    is_rejected = any(not update.accepted for update in case.run.updates)
    require(case.setting.bound == "standard" or not is_rejected, "a run with no rejection")
    yield from same_as_rmax(case)
