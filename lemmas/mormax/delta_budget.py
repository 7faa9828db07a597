from verify import Case, Checks, at_most, claim, example, require

QUANTITY = "sum of the failure probabilities"


@claim(
    "delta-budget",
    source="§3.4",
    any_m=True,
    examples=[example("tight-cycle", gamma=0.001, epsilon=0.1, shows="a tiny γ")],
    quantity=QUANTITY,
)
def delta_budget(case: Case) -> Checks:
    r"""$N^2K^2(V_{\max}/\varepsilon_2 + 1)\delta_1 + \delta_1 + NK\delta_1 \le \delta$."""
    s = case.setting
    NK = s.N * s.K
    yield at_most(NK**2 * (s.vmax / s.eps2 + 1) * s.delta1 + s.delta1 + NK * s.delta1, s.delta)


@claim("delta-budget.repaired", any_m=True, covers=["theorem-1"], quantity=QUANTITY)
def repaired(case: Case) -> Checks:
    r"""The failure probabilities add up to at most $\delta$ if $\varepsilon_2 \le V_{\max}$."""
    require(case.setting.eps2 <= case.setting.vmax, "ε₂ ≤ Vmax")
    yield from delta_budget(case)
