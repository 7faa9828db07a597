"""A case on which each false twin fails. The search is never shown this file."""

from fractions import Fraction as F

from verify import in_stages

from ..development._counterexamples import TENTH, build, leak, lottery
from ..known import Known

IDLE, PAID = build([(0, {0: 1})]), build([(1, {0: 1})])


def episodes(count: int, horizon: int) -> dict[str, int | F]:
    return {"horizon": horizon, "steps": count * horizon, "delta": TENTH}


KNOWN = {
    # Backward induction.
    "staged-simulation.slip": Known(
        "A leak of 0.01 moves a row by 0.02. Over 3 stages it costs 0.01 + 0.0199, and 0.024 is claimed.",
        build([(1, {0: 1})], [(0, {1: 1})]),
        {"horizon": 3},
        values=(leak(0.01),),
    ),
    "episode-deviations.slip": Known(
        "With a leak of 1/H, each stage has a deviation of the order of √H. At H = 2 only the first stage "
        "has one, of 1/2, so measured ÷ claimed is 1/4.",
        leak(1 / 2),
        {"horizon": 2},
        further=Known("At H = 200 the ratio is 3.7.", leak(1 / 200), {"horizon": 200}),
    ),
    "one-more-step.slip": Known(
        "State 0 pays 1 and leads to state 1 at the first stage. Later it pays nothing and stays, while "
        "state 1 pays 1. So state 0 is worth 2 at the first stage, and 0 at the second.",
        in_stages([build([(1, {1: 1})], [(1, {1: 1})]), build([(0, {0: 1})], [(1, {1: 1})])]),
        {"horizon": 2},
    ),
    "residuals-on-path.slip": Known(
        "The actions pay 1 and 0, and in the model they pay 0.9 and 1. The model's policy loses 1, and the "
        "optimal policy meets a residual of 0.1.",
        build([(1, {0: 1}), (0, {0: 1})]),
        {"horizon": 1},
        values=(build([(0.9, {0: 1}), (1, {0: 1})]),),
    ),
    "inflated-backup.slip": Known(
        "Only the last of 5 stages pays, and its reward is multiplied by 1.2⁴ = 2.07.",
        in_stages([IDLE] * 4 + [PAID]),
        {"horizon": 5},
    ),
    # Concentration and optimism.
    "learned-optimism.slip": Known(
        "A lottery that is worth 0.9 is lost 60 times. Its Q is then a mean of bonuses, about 0.6.",
        lottery(0.9),
        episodes(60, 2),
        first_batches={(0, 0): {2: 1}},
    ),
    "bonus-range.slip": Known(
        "A fair lottery is worth 49.5, and is played once. After a loss its Q is one bonus of 2.5 and "
        "99 bonuses of 0.25, or 27.5. After a win every Q is optimistic.",
        lottery(0.5),
        episodes(1, 100),
        failure_rate=0.5,
    ),
    "every-visit.slip": Known(
        "The first stage tosses a fair coin in each of 1000 episodes. The rate is the chance that the heads "
        "ever exceed n/2 + √(n ln(10) / 2), by a recursion over n.",
        lottery(0.5),
        episodes(1000, 2),
        values=(0, 0, 0),
        failure_rate=0.1895,
    ),
    # Regret.
    "correction-term.slip": Known(
        "Nothing pays, so V* = 0. All 75 episodes take the rare detour by state 1, whose bonus is 1.06, "
        "where that of state 2 is 0.75. No Q on the way is clipped, so the term dropped is 0.9 · 0.31.",
        build([(0, {1: 0.1, 2: 0.9})], [(0, {2: 1})], [(0, {2: 1})]),
        episodes(75, 4),
        first_batches={(0, 0): {1: 1}},
    ),
    "frozen-counts.slip": Known(
        "One episode visits the only pair 9 times with n = 0. The sum is 9, and 1 + 2 · 3 is claimed.",
        IDLE,
        episodes(1, 9),
    ),
    "summed-bonuses.slip": Known(
        "With one pair and H = 2, measured ÷ claimed is about √(T/8) / ln(1 + T), and is 0.88 at T = 200.",
        IDLE,
        episodes(100, 2),
        further=Known("At T = 200,000 the ratio is 12.9.", IDLE, episodes(100_000, 2)),
    ),
    "number-of-plans.slip": Known(
        "An episode passes once through state 1, at a random stage, or not at all. In 127 episodes about 44 "
        "stages see their first such visit, each in an episode of its own, and 21 plans are claimed.",
        build([(0, {0: 63 / 64, 1: 1 / 64})], [(0, {2: 1})], [(0, {2: 1})]),
        episodes(127, 64),
    ),
}
