from verify import Case, Checks, at_most, claim, require


@claim(
    "failure-f",
    source="§3.3",
    rests_on=["lemma-2", "update-count"],
    probability=lambda s: s.N * s.K * s.kappa * s.delta1,
    quantity="|(P − P̂)·V| of a batch that F looks at",
)
def failure_f(case: Case) -> Checks:
    r"""$P(F) \le NK\kappa\delta_1$, where $F$ is the event that, after some change of $Q$, a pair's next
    whole batch misses $P \cdot V$ by more than $\varepsilon_2$."""
    run, s = case.run, case.setting
    require(run.F is not None, "a run that settles")
    for seen in run.watched:
        where = f"pair ({seen.x}, {seen.a}), V of t = {seen.belief.t:,}"
        yield at_most(run.batch_miss(seen), s.eps2, ceiling=s.vmax, where=where)
