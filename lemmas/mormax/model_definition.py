from collections.abc import Iterator

from verify import Case, Checks, Model, at_most, claim, example

TWO_MODELS = example("tight-cycle", gamma=0.5, epsilon=0.05, vmax="tight", shows="two models")


def differences(case: Case, defined: Model, count_rejected: bool) -> Iterator[tuple[int, Model, Model]]:
    """At the start and after each update: t, the model as defined, and the listing's."""
    yield 0, defined, case.run.beliefs[0].model
    for update in case.run.updates:
        if update.accepted or count_rejected:
            defined = defined.with_row(update.x, update.a, update.batch)
        yield update.t, defined, update.after.model


def same(case: Case, t: int, one: Model, other: Model) -> Checks:
    yield at_most(
        abs(one.R - other.R), 0, scale=case.setting.rmax, where=f"gap between the rewards at t = {t:,}"
    )
    yield at_most(one.P.distance(other.P), 0, scale=1, where=f"L1 gap between the rows at t = {t:,}")


@claim("model-definition", source="§3.1", any_m=True, examples=[TWO_MODELS])
def model_definition(case: Case) -> Checks:
    r"""The model $\hat M_t$ of §3.1, which holds each known pair's last considered batch and pays
    $R_{\max}$ on unknown pairs, is the model that Algorithm 1 builds.

    A slip of wording: the listing keeps the old row when line 17 rejects the new one, and pays
    $(1-\gamma)V_{\max}$ on unknown pairs.
    """
    s = case.setting
    for t, defined, listed in differences(case, Model.self_loops(s.N, s.K, s.rmax), count_rejected=True):
        yield from same(case, t, defined, listed)


@claim(
    "model-definition.repaired",
    any_m=True,
    covers=["eq-1"],
    by_construction="It says how the harness's agents build their models.",
)
def repaired(case: Case) -> Checks:
    r"""Algorithm 1's model holds each pair's last accepted batch, and a self-loop that pays
    $(1-\gamma)V_{\max}$ where there is none."""
    s = case.setting
    blank = Model.self_loops(s.N, s.K, (1 - s.gamma) * s.vmax)
    for t, defined, listed in differences(case, blank, count_rejected=False):
        yield from same(case, t, defined, listed)
