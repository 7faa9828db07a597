from verify import Case, Checks, at_most, claim, example, require


@claim(
    "footnote-2",
    source="§1.1, footnote 2",
    any_m=True,
    examples=[example("rare-state:q=0.1", gamma=0.5, epsilon=0.75, shows="a bad action that a coin picks")],
    readings=["ties=last", "ties=random"],
    quantity="steps on an action that loses ε, against mistakes",
)
def footnote_2(case: Case) -> Checks:
    r"""The steps with $Q^*(x_t, a_t) < V^*(x_t) - \varepsilon$ are no more than the mistakes.

    This needs the history to fix $a_t$. It fails with random ties, as a step is then judged before its coin
    is tossed. The paper does not say how ties are broken.
    """
    run, s = case.run, case.setting
    require(run.settled, "a run that settles")
    loses = (run.optimal.V - s.epsilon - 8 * s.tolerance)[:, None] > run.optimal.Q
    yield at_most(run.count(lambda _: loses), run.mistakes)
