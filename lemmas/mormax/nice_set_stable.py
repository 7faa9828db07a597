import math

from verify import Case, Checks, at_most, claim


@claim(
    "nice-set-stable",
    source="§3.3",
    any_m=True,
    by_construction="The nice set is worked out from the model, which only an update changes.",
)
def nice_set_stable(case: Case) -> Checks:
    r"""The nice set $L_t$ changes only when an update is considered."""
    run = case.run
    updated = {update.t for update in run.updates}
    for span, after in zip(
        run.spans, [span.belief for span in run.spans[1:]] + run.beliefs[-1:], strict=False
    ):
        if span.steps < math.inf and (t := span.t + span.steps) not in updated:
            changed = (run.nice(span.belief) != run.nice(after)).sum()
            yield at_most(changed, 0, where=f"pairs that enter or leave at t = {t:,}")
