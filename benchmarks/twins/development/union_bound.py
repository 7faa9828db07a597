"""The slip of a union bound that is left out."""

import numpy as np

from verify import Case, Checks, at_most, claim, log, require, sqrt


def check_arms(case: Case, *, union: bool) -> Checks:
    delta = case.setting.delta
    require(10 * delta <= 1, "δ ≤ 1/10")
    arms, n, p = case.integer(1, 60), case.integer(1, 10**6), case.real(0, 1)
    events = 2 * arms if union else 2
    coin = np.array([p, 1 - p])
    worst = max(abs(case.number(case.sample(coin, n)[0]) / n - p) for _ in range(arms))
    yield at_most(worst, sqrt(log(events / delta) / (2 * n)))


@claim("every-arm", domain="plain", probability=lambda s: s.delta)
def every_arm(case: Case) -> Checks:
    r"""Let $K$ arms of mean $p$ be pulled $n$ times each. With probability $1 - \delta$, every arm's average
    is within $\sqrt{\ln(2K/\delta) / 2n}$ of $p$."""
    yield from check_arms(case, union=True)


@claim("every-arm.slip", domain="plain", probability=lambda s: s.delta)
def every_arm_slip(case: Case) -> Checks:
    r"""Let $K$ arms of mean $p$ be pulled $n$ times each. With probability $1 - \delta$, every arm's average
    is within $\sqrt{\ln(2/\delta) / 2n}$ of $p$.

    The union bound over the arms is left out.
    """
    yield from check_arms(case, union=False)


def check_epochs(case: Case, *, union: bool) -> Checks:
    delta = case.setting.delta
    require(10 * delta <= 1, "δ ≤ 1/10")
    epochs, p = case.integer(1, 40), case.real(0, 1)
    L = log((epochs if union else 1) / delta)
    coin = np.array([p, 1 - p])
    n, heads = 0, case.number(0)
    for epoch in range(1, epochs + 1):
        heads += case.number(case.sample(coin, 2**epoch - n)[0])
        n = 2**epoch
        yield at_most(heads / n - p, sqrt(L / (2 * n)), where=f"n = {n}")


@claim("every-epoch", domain="plain", probability=lambda s: s.delta)
def every_epoch(case: Case) -> Checks:
    r"""With probability $1 - \delta$, a coin's running average exceeds its mean by at most
    $\sqrt{\ln(J/\delta) / 2n}$ at each of $n = 2, 4, \dots, 2^J$."""
    yield from check_epochs(case, union=True)


@claim("every-epoch.slip", domain="plain", probability=lambda s: s.delta)
def every_epoch_slip(case: Case) -> Checks:
    r"""With probability $1 - \delta$, a coin's running average exceeds its mean by at most
    $\sqrt{\ln(1/\delta) / 2n}$ at each of $n = 2, 4, \dots, 2^J$.

    The union bound over time is left out.
    """
    yield from check_epochs(case, union=False)


def check_pairs(case: Case, events: int) -> Checks:
    s = case.setting
    require(10 * s.delta <= 1, "δ ≤ 1/10")
    V = case.run.optimal.V
    mean = case.mdp.P @ V
    misses = [abs(update.batch @ V - mean[update.x, update.a]) for update in case.run.updates]
    yield at_most(max(misses, default=0), s.vmax * sqrt(log(events / s.delta) / (2 * s.m)), scale=s.vmax)


@claim("every-pair", agent="rmax", any_m=True, probability=lambda s: s.delta)
def every_pair(case: Case) -> Checks:
    r"""With probability $1 - \delta$, every row that R-max learns has
    $|(\hat P - P) V^*| \le V_{max} \sqrt{\ln(2NK/\delta) / 2m}$."""
    yield from check_pairs(case, 2 * case.setting.N * case.setting.K)


@claim("every-pair.slip", agent="rmax", any_m=True, probability=lambda s: s.delta)
def every_pair_slip(case: Case) -> Checks:
    r"""With probability $1 - \delta$, every row that R-max learns has
    $|(\hat P - P) V^*| \le V_{max} \sqrt{\ln(2/\delta) / 2m}$.

    The union bound over the pairs is left out.
    """
    yield from check_pairs(case, 2)


def check_entries(case: Case, events: int) -> Checks:
    s = case.setting
    require(10 * s.delta <= 1, "δ ≤ 1/10")
    L = log(events / s.delta)
    first = {(update.x, update.a): update.batch for update in reversed(case.run.updates)}
    for (x, a), batch in sorted(first.items()):
        row, seen = case.mdp.P.row(x, a), dict(zip(batch.succ, batch.prob, strict=True))
        p, estimate = (np.array([law.get(y, case.number(0)) for y in range(s.N)]) for law in (row, seen))
        radius = np.array([sqrt(2 * entry * L / s.m) for entry in p])
        yield at_most(p - estimate, radius, among=p > 0, scale=1, where=f"pair ({x}, {a})")


@claim("every-entry", any_m=True, probability=lambda s: s.delta)
def every_entry(case: Case) -> Checks:
    r"""With probability $1 - \delta$, Mormax's first batch of every pair has
    $P(y) - \hat P(y) \le \sqrt{2 P(y) \ln(N^2 K / \delta) / m}$ at every successor $y$."""
    yield from check_entries(case, case.setting.N**2 * case.setting.K)


@claim("every-entry.slip", any_m=True, probability=lambda s: s.delta)
def every_entry_slip(case: Case) -> Checks:
    r"""With probability $1 - \delta$, Mormax's first batch of every pair has
    $P(y) - \hat P(y) \le \sqrt{2 P(y) \ln(NK / \delta) / m}$ at every successor $y$.

    The union bound covers the pairs, and leaves out the successors.
    """
    yield from check_entries(case, case.setting.N * case.setting.K)
