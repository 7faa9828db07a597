"""R-max is PAC-MDP. The steps are those of Strehl, Li and Littman (2009); the constants are ours."""

from functools import partial
from math import log

from verify import Case, Checks, Setting, at_most, claim, require

rmax = partial(claim, agent="rmax", source="our derivation", ours=True)


def half_delta(s: Setting) -> float:
    return s.delta / 2


def standard(case: Case) -> Setting:
    require(case.setting.bound == "standard", "Vmax ≥ Rmax/(1−γ)")
    return case.setting


@rmax("rmax-update-count", any_m=True, quantity="updates, or steps on unknown pairs")
def update_count(case: Case) -> Checks:
    r"""There are at most $NK$ updates, and at most $mNK$ steps take an unknown pair."""
    run, s = case.run, case.setting
    yield at_most(len(run.updates), s.N * s.K, where="updates")
    yield at_most(run.count(lambda now: ~now.known), s.m * s.N * s.K, where="steps on unknown pairs")


@rmax("rmax-rows", probability=half_delta, quantity="L1 error of a known row")
def rows(case: Case) -> Checks:
    r"""With probability $1 - \delta/2$, every known row is within $\varepsilon(1-\gamma)/(2V_{\max})$ of the
    true one in $L_1$."""
    s, last = case.setting, case.run.beliefs[-1]
    radius = s.epsilon * (1 - s.gamma) / (2 * s.vmax)
    yield at_most(last.model.P.distance(case.mdp.P), radius, among=last.known, ceiling=2)


@rmax("rmax-optimism", rests_on=["rmax-rows"], probability=half_delta, quantity="Q* − Q")
def optimism(case: Case) -> Checks:
    r"""With probability $1 - \delta/2$, $Q_t \ge Q^* - \varepsilon/4$ at every pair and every step."""
    run, s = case.run, standard(case)
    for now in run.beliefs:
        yield at_most(run.optimal.Q - now.Q, s.epsilon / 4, scale=s.vmax, where=f"t = {now.t:,}")


@rmax(
    "rmax-accuracy", rests_on=["rmax-rows"], probability=half_delta, quantity="|Q − R − γP·V| of a known pair"
)
def accuracy(case: Case) -> Checks:
    r"""With probability $1 - \delta/2$, $|Q_t - R - \gamma P \cdot V_t| \le (1-\gamma)\varepsilon/4$ on every
    known pair at every step.

    So $V_t$ is within $\varepsilon/4$ of the greedy policy's value in the MDP that is true on the known set.
    """
    M, s = case.mdp, standard(case)
    for now in case.run.beliefs:
        residual = abs(now.Q - M.R - s.gamma * (M.P @ now.V))
        limit = (1 - s.gamma) * s.epsilon / 4
        yield at_most(residual, limit, among=now.known, scale=s.vmax, where=f"t = {now.t:,}")


@rmax(
    "rmax-bound",
    rests_on=["rmax-optimism", "rmax-accuracy", "rmax-update-count"],
    probability=lambda s: s.delta,
    quantity="mistakes",
)
def bound(case: Case) -> Checks:
    r"""With probability $1 - \delta$, the mistakes are at most
    $\frac{4V_{\max}}{\varepsilon(1-\gamma)} (mNK + 1 + \ln(2/\delta)/(1-\gamma))$."""
    s = standard(case)
    escapes = s.m * s.N * s.K + 1 + log(2 / s.delta) / (1 - s.gamma)
    yield at_most(case.run.mistakes, 4 * s.vmax / (s.epsilon * (1 - s.gamma)) * escapes)
