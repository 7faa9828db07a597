from lemmas.mormax.agent import Mormax
from lemmas.mormax.examples import CHANGING_NICE_SET
from lemmas.mormax.history import History, affordable_depth, any_history
from lemmas.mormax.models import M_bar, value
from verify import Array, Bracket, Case, Checks, Model, Number, at_most, claim, example, require, truncated

QUANTITY = "truncated value in M̄, less the agent's"

# The two values differ only where an escape is possible, yet unlikely enough for the premise.
RARE_ESCAPE = example("rare-state:q=0.001", gamma=0.5, epsilon=0.1, shows="an unlikely escape")


@claim(
    "eq-3", source="§3.4, Eq. 3", any_m=True, examples=[RARE_ESCAPE, *CHANGING_NICE_SET], quantity=QUANTITY
)
def eq_3(case: Case) -> Checks:
    r"""If $e_t \le \varepsilon_1/V_{\max}$, the agent's truncated value is at least that of $\pi_t$ in
    $\bar M_t$, less $\varepsilon_1$.

    Near an update, a run gives brackets on both sides. The bound is tried wherever the bracket on $e_t$
    meets the premise, and eq-3.histories tries the other steps.
    """
    run, s = case.run, case.setting
    for span in run.spans:
        if (calm := span.visited & (span.escape.high <= s.eps1 / s.vmax)).any():
            planned = value(run, M_bar(run, span.belief), span.belief.policy, s.H)
            loss = Bracket(planned - span.truncated_value.high, planned - span.truncated_value.low)
            yield at_most(loss, s.eps1, among=calm, scale=s.vmax, where=f"t = {span.t:,}")


def earned(now: History, steps: int) -> Number:
    """The agent's value over this many steps."""
    gamma, R = now.agent.setting.gamma, now.mdp.R[now.x]
    return sum(p * (R[a] + gamma * earned(after, steps - 1)) for p, a, after in now.steps) if steps else 0


def escape(now: History, nice: Array, steps: int) -> Number:
    """The chance that, within this many steps, Q changes or the agent takes a pair that is not nice."""
    return sum(
        p * (escape(after, nice, steps - 1) if nice[now.x, a] and (after.agent.Q == now.agent.Q).all() else 1)
        for p, a, after in (now.steps if steps else ())
    )


@claim("eq-3.histories", ours=True, any_m=True, quantity=QUANTITY)
def histories(case: Case) -> Checks:
    r"""Eq. 3 holds at every step, however near to an update.

    Tried at $m \le 3$ and a small $H$, by enumerating every history that can follow.
    """
    s, mdp = case.setting, case.mdp
    require(case.agent == "mormax" and affordable_depth(case) >= s.H, "Mormax, and few enough histories")
    now = any_history(case, Mormax)
    agent, loops = now.agent, Model.self_loops(s.N, s.K, s.vmax)
    miss = (agent.model or loops).P @ agent.V - mdp.P @ agent.V
    nice = agent.known & (miss <= 3 * s.eps2 + s.tolerance)
    require(escape(now, nice, s.H) <= s.eps1 / s.vmax, "an unlikely escape")
    P, R = mdp.P.where(nice, loops.P), nice * mdp.R + ~nice * (1 - s.gamma) * agent.Q
    weights = agent.policy()
    planned = truncated(P, R, s.gamma, weights / weights.sum(axis=1, keepdims=True), s.H)
    yield at_most(planned[now.x] - earned(now, s.H), s.eps1, scale=s.vmax)
