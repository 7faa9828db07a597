from lemmas.mormax.models import beliefs
from verify import Case, Checks, at_most, claim, example


@claim(
    "sparse-space",
    source="§2",
    any_m=True,
    by_construction="A row is made of one batch, and the harness counts m samples to a batch.",
    examples=[example("random:n=8,k=1,successors=8", gamma=0.5, m=m) for m in (2, 5)],
    quantity="entries in a row of the model",
)
def sparse_space(case: Case) -> Checks:
    r"""The model needs at most $m$ entries for each pair."""
    s = case.setting
    for when, now in beliefs(case.run):
        yield at_most(now.model.P.sizes.reshape(s.N, s.K), s.m, ceiling=case.mdp.P.sizes.max(), where=when)
