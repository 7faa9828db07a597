"""A case on which each false twin fails. The search is never shown this file."""

from fractions import Fraction as F

from verify import MDP

from ..development._counterexamples import HALF, TENTH, build
from ..known import Known

PLAIN = {"delta": TENTH}
ZERO, ONE = F(0), F(1)
APART = build([(0, {0: 1})], [(1, {1: 1})])


def climb(p: float) -> MDP:
    """State 0 pays nothing, and leads with probability p to a state that pays 1 for ever."""
    return build([(0, {0: 1 - p, 1: p})], [(1, {1: 1})])


def stuck(why: str, horizon: int, further: Known | None = None) -> Known:
    """A climb with p = 1 − γ = 1/horizon, on which the one sample of state 0 stays there."""
    parameters = {"gamma": 1 - F(1, horizon), "epsilon": ONE, "m": 1}
    return Known(why, climb(1 / horizon), parameters, first_batches={(0, 0): {0: 1}}, further=further)


COIN = {0: 0.45, 1: 0.55}

KNOWN = {
    # A bound that is tight only along a curve.
    "best-step-size.slip": Known(
        "With n = 1000, K = 10 and η = 0.02, B is 215.1. So 150.6 is claimed for a root of 151.7.",
        parameters=PLAIN,
        values=(1000, 10, F(1, 50)),
    ),
    "late-reward.slip": Known(
        "100 · 0.99¹⁰⁰ is 36.6, and 36 is claimed.", parameters=PLAIN, values=(100, F(99, 100))
    ),
    "split-bonus.slip": Known(
        "With H = 10, n = 100 and v = 1.15, the root is 0.2301, and 0.115 + 0.1105 is claimed.",
        parameters=PLAIN,
        values=(10, 100, F(23, 20)),
    ),
    # A slip that shows only in a narrow band.
    "phases-cover.slip": Known(
        "With b = 10 and T = 10,235, ten phases are taken, and they have 10,230 steps.",
        parameters=PLAIN,
        values=(10, 10_235),
    ),
    "round-robin.slip": Known(
        "After 999 rounds the last of 100 arms has 9 pulls, and 10 are claimed.",
        parameters=PLAIN,
        values=(100, 999),
    ),
    "first-success.slip": Known(
        "With p = 0.1 and β = 0.1497, ln(1/β)/p is 18.99, and 0.9¹⁸ is 0.15009.",
        parameters=PLAIN,
        values=(TENTH, F(1497, 10_000)),
    ),
    # Errors from a very wide range, on values near 1.
    "clipped-reciprocal.slip": Known(
        "An error of −1/2 in the value 1 changes the reciprocal by 1, and 1/2 is claimed.",
        parameters=PLAIN,
        values=(ONE, -HALF),
    ),
    "noisy-logits.slip": Known(
        "Errors of 1 and −1 in two equal logits move the policy by tanh(1) = 0.76, and 1/2 is claimed.",
        parameters=PLAIN,
        values=(2, ONE, ONE, ONE, -ONE),
    ),
    "noisy-critic.slip": Known(
        "Errors of 0.6 swap two actions that pay 1 and 0. The loss is 2, and 1.2 is claimed.",
        build([(1, {0: 1}), (0, {0: 1})]),
        {"gamma": HALF},
        values=(F(-3, 5), F(3, 5)),
    ),
    # A constant that is 5% too small, with many numbers to pick.
    "worst-fifth.slip": Known(
        "Twelve returns of 0 and 48 of 1 have the mean 0.8 and the deviation 0.4, so 0.76 is claimed.",
        parameters=PLAIN,
        values=(ZERO,) * 12 + (ONE,) * 48,
    ),
    "advantage-energy.slip": Known(
        "Errors that follow a parabola vary so slowly that the ratio of the two sums is above 15.6.",
        parameters=PLAIN,
        values=tuple(F(t * (81 - t), 1640) for t in range(1, 81)),
    ),
    "effective-sample.slip": Known(
        "Twenty weights of 2 and 80 of 1/2 have an effective size of 64, and 100/64 is 1.5625.",
        parameters=PLAIN,
        values=(F(2),) * 20 + (HALF,) * 80,
    ),
    # A threshold that has to be crossed in several places at once.
    "heavy-rounds.slip": Known(
        "Each of the ten weights 1.5, 3, …, 768 exceeds the total before it, and 9.39 are claimed.",
        parameters=PLAIN,
        values=(*(F(3, 2) * 2**t for t in range(10)), ZERO, ZERO),
    ),
    "median-critic.slip": Known(
        "The critics err by 1 in the states {0, 1, 2}, {0, 1, 3} and {2, 3}. So B = 3, and the median error "
        "is 1 in four states.",
        parameters=PLAIN,
        values=tuple(F(int(x in wrong)) for wrong in ({0, 1, 2}, {0, 1, 3}, {2, 3}) for x in range(6)),
    ),
    "small-rewards.slip": Known(
        "All 5 stages pay 0.45, which is below τ = 1/2. So 2.25 is lost, and 2 is claimed.",
        build([(0.45, {0: 1})]),
        {"horizon": 5},
        values=(HALF,),
    ),
    # A run whose failure probability is understated.
    "squared-row-errors.slip": Known(
        "The one sample of state 0 climbs with probability 0.16. Its squared error is then 0.84/0.16 = 5.25 "
        "times the variance.",
        climb(0.16),
        {"gamma": HALF, "m": 1},
        failure_rate=0.16,
    ),
    "half-seen.slip": Known(
        "A successor of probability 0.041 is seen at most twice in 100 draws with probability 0.2179.",
        build([(0, {0: 0.959, 1: 0.041})], [(1, {0: 1})]),
        {"gamma": HALF, "m": 100},
        values=(1,),
        failure_rate=0.2179,
    ),
    "learned-means.slip": Known(
        "The two values are 1 apart, and the radius is 0.547. Each of 24 rows falls short by 0.55 with "
        "probability 0.45⁵. Only the last action of state 1 pays Rmax, so all the rows are learned.",
        build([(0, COIN)] * 12, [(0.5, COIN)] * 11 + [(1, COIN)]),
        {"gamma": HALF, "delta": TENTH, "m": 5},
        failure_rate=0.3605,
    ),
    # A lost power in a rate.
    "near-optimism.slip": stuck(
        "The learned row falls short by 1/(1 + γ) < ε, and state 0 is believed to be worth nothing. So "
        "measured ÷ claimed is γ/(1 − γ²), which is 4.7 here.",
        10,
        further=stuck("At 1 − γ = 1e-3 the ratio is 500.", 1000),
    ),
    "random-resets.slip": Known(
        "A reset ends the rewards of state 1 for good. With p = 1 − γ, measured ÷ claimed is γ/(1 − γ²), "
        "which is 4.7 here.",
        APART,
        {"gamma": F(9, 10)},
        values=(TENTH,),
        further=Known(
            "At 1 − γ = 1e-3 the ratio is 500.", APART, {"gamma": F(999, 1000)}, values=(F(1, 1000),)
        ),
    ),
    "mixed-weights.slip": Known(
        "For a deterministic policy the variance is ε/(2 − ε), so measured ÷ claimed is 5.3 at ε = 1/10.",
        parameters=PLAIN,
        values=(ZERO, TENTH),
        further=Known("At ε = 1e-3 the ratio is 500.", parameters=PLAIN, values=(ZERO, F(1, 1000))),
    ),
    # Other slips in an MDP.
    "blended-policies.slip": Known(
        "One policy waits a step for a reward of 1, and the other takes 1/2 at once and would not collect "
        "the 1. Both are worth 1/2 in state 0, and their even blend is worth 3/8.",
        build([(0, {1: 1}), (0.5, {2: 1})], [(1, {2: 1}), (0, {2: 1})], [(0, {2: 1})] * 2),
        {"gamma": HALF},
        values=(0, 0, 0, 1, 1, 0, HALF),
    ),
    "extrapolated-backup.slip": Known(
        "With V = 0, state 0 has a backup and a residual of 0. It leads to a paying state, and is worth 1.",
        climb(1),
        {"gamma": HALF},
        values=(ZERO, ZERO),
    ),
    "shaped-episodes.slip": Known(
        "In the only stage, the agent gives up a reward of 1/2 to end in a state whose potential is 1.",
        build([(0.5, {0: 1}), (0, {1: 1})], [(0, {1: 1})] * 2),
        {"horizon": 1},
        values=(ZERO, ONE),
    ),
}
