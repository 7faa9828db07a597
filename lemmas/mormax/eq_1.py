import math
from collections.abc import Iterator

import numpy as np

from lemmas.mormax.examples import UNLUCKY_FORK
from verify import Array, Belief, Case, Checks, Number, Run, Update, at_most, claim, require


def quiet_pairs(run: Run) -> Iterator[tuple[int, Belief, Array]]:
    """Each span's first t, last first, and the pairs whose next two phases then end with no update."""
    m, updates = run.setting.m, dict[Number, Update]((update.t, update) for update in run.updates)
    visits = sum((span.visits for span in run.spans[:-1]), np.zeros(run.mdp.R.shape, object))  # so far
    limit = visits + run.spans[-1].visits + 1  # the visit of the next update, or the first that never comes
    for span in reversed(run.spans):
        if update := updates.get(span.t + span.steps):
            limit[update.x, update.a] = visits[update.x, update.a]
        if span.steps < math.inf:
            visits = visits - span.visits
        if span.t == span.belief.t or span.steps == math.inf:
            yield span.t, span.belief, (visits // m + 2) * m < limit


def quiet_pairs_are_nice(case: Case) -> Checks:
    run, s = case.run, case.setting
    require(run.F is False, "a run off F")
    for t, now, quiet in quiet_pairs(run):
        miss = run.miss(now, now.V)
        miss = abs(miss) if s.reading == "nice" else miss
        yield at_most(miss, 3 * s.eps2, among=quiet & now.known, ceiling=s.vmax, where=f"t = {t:,}")


@claim(
    "eq-1",
    source="§3.3, Eq. 1",
    rests_on=["monotone-values", "nice-set-stable", "model-definition"],
    examples=[UNLUCKY_FORK],
    readings=["line-19", "qprev", "model", "nice"],
    quantity="(P̂ − P)·V of a pair that is not updated",
)
def eq_1(case: Case) -> Checks:
    r"""Off $F$, a pair with no update at its next two phase ends is nice:
    $(\hat P_t - P) \cdot V_t \le 3\varepsilon_2$.

    The argument takes "no update" to mean that a fresh batch agreed with the model, but line 14 never looks
    at the batch. We ask that both phase ends occur, and that no update is even considered at them. We also
    leave out the runs in $F''$, as the theorem does.
    """
    require(case.run.F2 is False, "a run off F″")
    yield from quiet_pairs_are_nice(case)


@claim(
    "eq-1.repaired",
    any_m=True,
    by_construction="It is the triangle inequality on its own premises.",
    quantity="(P̂ − P)·V of a pair that a fresh batch confirms",
)
def repaired(case: Case) -> Checks:
    r"""If a batch that $F$ looks at is accurate, and agrees with the model's row on $V_t$ to within
    $2\varepsilon_2$, then the pair is nice at the time $t$ when the batch began.

    This is what the argument shows. Algorithm 1 makes no such comparison, so the proof cannot use it.
    """
    run, s = case.run, case.setting
    for seen in sorted(run.watched, key=lambda seen: seen.belief.t):  # Large models are quickest in order.
        now, pair = seen.belief, (seen.x, seen.a)
        if seen.t and seen.batch and now.known[pair] and run.batch_miss(seen) <= s.eps2:
            modelled, true = (now.model.P @ now.V)[pair], (case.mdp.P @ now.V)[pair]
            if modelled - seen.batch @ now.V <= 2 * s.eps2:
                yield at_most(
                    modelled - true, 3 * s.eps2, ceiling=s.vmax, where=f"t = {now.t:,}, pair {pair}"
                )
