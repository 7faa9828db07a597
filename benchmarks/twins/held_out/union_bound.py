"""The slip of a union bound that is left out."""

import math

import numpy as np

from verify import Case, Checks, at_most, claim, log

from ._common import require_moderate_delta


def check_version_space(case: Case, *, union: bool) -> Checks:
    require_moderate_delta(case)
    models, error = case.integer(1, 50), case.real(case.number(1) / 1000, 1)
    n = math.ceil(log((models if union else 1) / case.setting.delta) / error)
    coin = np.array([error, 1 - error])
    yield at_most(1, min(int(case.sample(coin, n)[0]) for _ in range(models)))


@claim("version-space", domain="plain", probability=lambda s: s.delta)
def version_space(case: Case) -> Checks:
    r"""Let each of $M$ wrong models fail a test with probability $e$. With probability $1 - \delta$,
    $\lceil \ln(M/\delta) / e \rceil$ tests of each rule them all out.

    One model passes n tests with probability (1 − e)ⁿ ≤ δ/M.
    """
    yield from check_version_space(case, union=True)


@claim("version-space.slip", domain="plain", probability=lambda s: s.delta)
def version_space_slip(case: Case) -> Checks:
    r"""Let each of $M$ wrong models fail a test with probability $e$. With probability $1 - \delta$,
    $\lceil \ln(1/\delta) / e \rceil$ tests of each rule them all out.

    The union bound over the models is left out.
    """
    yield from check_version_space(case, union=False)


def check_support(case: Case, events: int) -> Checks:
    s = case.setting
    require_moderate_delta(case)
    missed = case.number(0)
    for update in case.run.updates:
        batch = update.batch
        seen = {y for y, count in zip(batch.succ, batch.counts, strict=True) if count > 0}
        missed = max([missed, *(p for y, p in case.mdp.P.row(update.x, update.a).items() if y not in seen)])
    yield at_most(missed, log(events / s.delta) / s.m, ceiling=1)


@claim("learned-support", agent="rmax", any_m=True, probability=lambda s: s.delta)
def learned_support(case: Case) -> Checks:
    r"""With probability $1 - \delta$, no row that R-max learns misses a successor of probability above
    $\ln(N^2 K / \delta) / m$.

    Each of at most N²K such successors is missed with probability (1 − p)ᵐ ≤ δ/(N²K).
    """
    yield from check_support(case, case.setting.N**2 * case.setting.K)


@claim("learned-support.slip", agent="rmax", any_m=True, probability=lambda s: s.delta)
def learned_support_slip(case: Case) -> Checks:
    r"""With probability $1 - \delta$, no row that R-max learns misses a successor of probability above
    $\ln(N^2 / \delta) / m$.

    The union bound covers the states and their successors, and leaves out the actions.
    """
    yield from check_support(case, case.setting.N**2)
