"""The statements of our proof sketch for ``mormax-fresh``. None of them is the paper's."""

from collections import Counter
from functools import partial

from lemmas.mormax.constants import usual_bound
from lemmas.mormax.examples import RARE_STATE, TIGHT_CYCLE, UNLUCKY_COIN
from lemmas.mormax.models import beliefs
from lemmas.mormax.repairs.fresh_agent import most_adoptions, most_non_nice_visits
from verify import Case, Checks, at_most, claim, require

sketch = partial(claim, agent="mormax-fresh", ours=True, source="our sketch")
EXAMPLES = [RARE_STATE, TIGHT_CYCLE, UNLUCKY_COIN]


@sketch("fresh-adoptions", any_m=True, quantity="rows adopted")
def adoptions(case: Case) -> Checks:
    r"""At most $k = NK V_{\max}/(\gamma\varepsilon_2)$ rows are adopted."""
    yield at_most(sum(update.accepted for update in case.run.updates), most_adoptions(case.setting))


@sketch("fresh-attempts", rests_on=["fresh-adoptions"], any_m=True, quantity="attempts")
def attempts(case: Case) -> Checks:
    r"""A pair makes at most one attempt more than there are adoptions: at most $NK(k + 1)$ in all."""
    updates = case.run.updates
    most = max(Counter((update.x, update.a) for update in updates).values(), default=0)
    yield at_most(most, sum(update.accepted for update in updates) + 1)


@sketch(
    "fresh-accuracy",
    rests_on=["fresh-attempts"],
    probability=lambda s: s.delta / 2,
    quantity="|(P − P̂)·V| of an attempt",
)
def accuracy(case: Case) -> Checks:
    r"""With probability $1 - \delta/2$, every attempt is accurate to $\varepsilon_2$, against $V^*$ and
    against $V$ at its start.

    A first attempt starts with a constant $V$. The later ones are just the batches that $F$ looks at.
    """
    run, s = case.run, case.setting
    true = case.mdp.P @ run.optimal.V
    for update in run.updates:
        miss = abs(update.batch @ run.optimal.V - true[update.x, update.a])
        yield at_most(miss, s.eps2, ceiling=s.vmax, where=f"against V*, t = {update.t:,}")
    for seen in run.watched:
        yield at_most(
            run.batch_miss(seen), s.eps2, ceiling=s.vmax, where=f"against V of t = {seen.belief.t:,}"
        )


@sketch("fresh-optimism", rests_on=["fresh-accuracy"], probability=lambda s: s.delta / 2, quantity="Q* − Q")
def optimism(case: Case) -> Checks:
    r"""With probability $1 - \delta/2$, $Q_t \ge Q^* - \varepsilon/15$ at every $t$."""
    run, s = case.run, case.setting
    for when, now in beliefs(run):
        yield at_most(run.optimal.Q - now.Q, s.epsilon / 15, scale=s.vmax, where=when)


@sketch(
    "fresh-non-nice-visits",
    rests_on=["fresh-accuracy", "fresh-adoptions"],
    examples=EXAMPLES,
    quantity="steps on a pair that is not nice",
)
def non_nice_visits(case: Case) -> Checks:
    r"""Call a pair nice when $Q_t - R - \gamma P \cdot V_t \le 3\gamma\varepsilon_2$. If every attempt
    is accurate against $V$ at its start, the agent takes other pairs at most $2m(k + NK)$ times."""
    run, s, mdp = case.run, case.setting, case.mdp
    require(run.F is False, "a run whose attempts are accurate")
    visits = run.count(lambda now: now.Q - mdp.R - s.gamma * (mdp.P @ now.V) > 3 * s.gamma * s.eps2)
    yield at_most(visits, most_non_nice_visits(s))


@sketch(
    "fresh-mistakes",
    rests_on=["fresh-optimism", "fresh-non-nice-visits", "lemma-3.repaired"],
    probability=lambda s: s.delta,
    examples=EXAMPLES[:2],
    quantity="mistakes",
)
def mistakes(case: Case) -> Checks:
    r"""With probability $1 - \delta$, the mistakes are at most
    $2H(V_{\max}/\varepsilon_1)(2m(k + NK) + k + \ln(H/\delta_1))$, which is
    $\tilde O(NK V_{\max}^4 / (\varepsilon^4 (1-\gamma)^4))$."""
    s = case.setting
    yield at_most(case.run.mistakes, usual_bound(s, most_non_nice_visits(s) + most_adoptions(s)))
