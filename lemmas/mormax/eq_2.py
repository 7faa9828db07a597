from verify import Case, Checks, at_most, claim


@claim(
    "eq-2",
    source="§3.4, Eq. 2",
    any_m=True,
    by_construction="The harness raises all rewards to 0 or more, and works out both values from them.",
    quantity="the agent's truncated value, against its whole value",
)
def eq_2(case: Case) -> Checks:
    r"""The agent's value $V^A_t$ is at least its value truncated at $H$.

    Tried at the steps from which no update can come within $H$, where the truncated value is known exactly.
    """
    for span in case.run.spans:
        low, high = span.truncated_value
        exact = span.visited & (low == high)
        yield at_most(high, span.value.low, among=exact, scale=case.setting.vmax, where=f"t = {span.t:,}")
