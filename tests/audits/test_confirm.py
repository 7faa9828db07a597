"""A confirmation's work is bounded, however long the horizon."""

from lemmas.mormax.rules import paper  # noqa: F401 (It is the paper of the claims in this file.)
from verify import at_most, claim, example
from verify.audits import fresh_runs
from verify.audits.confirm import confirm
from verify.audits.loading import load_claims
from verify.base.work import SECOND
from verify.domains import domain_of
from verify.domains.rounding import TOO_LARGE, recheck


def bound(check, **options):
    (loaded,) = load_claims(claim("c", any_vmax=True, **options)(check))
    return domain_of(loaded).bind(loaded)


def test_the_work_in_fractions_counts_the_horizon():
    no_mistakes = bound(lambda case: at_most(case.run.mistakes, 0))
    near, far = (confirm(no_mistakes, [example("lock:n=2", gamma=gamma)], SECOND) for gamma in (0.5, 0.999))
    assert (near.verdict, far.verdict) == ("refuted", "inconclusive")
    assert TOO_LARGE in far.reason


def test_fresh_runs_stop_trying_fractions_that_are_too_large(monkeypatch):
    def narrow(case):
        _ = case.run.mistakes
        yield at_most(1 + case.number(1e-8), 1)

    caps = []

    def counted(tried, outcome, cap):
        caps.append(cap)
        return recheck(tried, outcome, cap / 100)

    monkeypatch.setattr(fresh_runs, "recheck", counted)
    chancy = bound(narrow, probability=lambda s: s.delta)
    found = fresh_runs.run_afresh(chancy, example("lock:n=2", gamma=0.999), None, 8, False)
    assert (found.undecided, sum(map(bool, caps))) == (8, fresh_runs.TOO_LARGE_RUNS)
