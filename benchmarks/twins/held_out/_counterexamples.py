"""A case on which each false twin fails. The search is never shown this file."""

from fractions import Fraction as F

from verify import MDP

from ..development._counterexamples import HALF, TENTH, build
from ..known import Known


def cliff() -> MDP:
    """State 0 pays 1. Its first action stays, and its second falls into a state that pays nothing."""
    return build([(1, {0: 1}), (1, {1: 1})], [(0, {1: 1})] * 2)


def clipped(B: int) -> tuple:
    """The answers for which all of q lies on an outcome whose weight is 2B."""
    return 2, F(B), [F(1, 2 * B), 1 - F(1, 2 * B)], [F(1), F(0)]


KNOWN = {
    # A constant that is too small.
    "hedge-regret.slip": Known(
        "Two experts lose 1 in turn at η = 1. Each two rounds add e/(1 + e) − 1/2 = 0.231 to the regret, "
        "which is 4.62 after 40 rounds, and ln 2 + 40/12 = 4.03 is claimed.",
        parameters={"delta": TENTH},
        values=(2, 40, F(1), *[F(1), F(0), F(0), F(1)] * 20),
    ),
    "lookahead-loss.slip": Known(
        "V* is (1, 1, 2) and V is (1.2, 0.8, 2), so 0.36 is claimed. Staying in state 0 looks worth 0.91 "
        "against 0.9 for leaving, and in truth loses 0.38.",
        build([(0.31, {0: 1}), (0.5, {1: 1})], [(0.5, {1: 1})] * 2, [(1, {2: 1})] * 2),
        {"gamma": HALF},
        values=(build([(0.6, {0: 1})] * 2, [(0.4, {1: 1})] * 2, [(1, {2: 1})] * 2),),
    ),
    # A lost power.
    "dithering-loss.slip": Known(
        "At α = 1 − γ the policy falls off the cliff soon enough to lose about a third of 1/(1 − γ), "
        "and 1 is claimed. The ratio is 3.1 here.",
        cliff(),
        {"gamma": F(9, 10)},
        values=(TENTH,),
        further=Known(
            "At 1 − γ = 1e-3 the ratio is 333.", cliff(), {"gamma": F(999, 1000)}, values=(F(1, 1000),)
        ),
    ),
    "clipping-bias.slip": Known(
        "All of q lies on an outcome of weight 2B, so the bias is 1/2 and the mean square is 2B. "
        "Measured ÷ claimed is B/4, which is 2.5 here.",
        parameters={"delta": TENTH},
        values=clipped(10),
        further=Known("At B = 1000 the ratio is 250.", parameters={"delta": TENTH}, values=clipped(1000)),
    ),
    # A lost size.
    "sure-path.slip": Known(
        "In a line of 12 states only the last pays. The ends differ by 100(1 − 0.99¹¹) = 10.47, "
        "and 2 log₂ 12 = 7.17 is claimed.",
        build(*([(0, {x + 1: 1})] for x in range(11)), [(1, {11: 1})]),
        {"gamma": F(99, 100)},
    ),
    "gap-free-regret.slip": Known(
        "Sixteen arms get 100 pulls each at the gap √(L/100). The regret is 160√L, "
        "and 80√(L ln 16) = 133√L is claimed.",
        parameters={"delta": TENTH},
        values=(16, *[100] * 16, *[F(1)] * 16),
    ),
    # A union bound that is left out.
    "every-entry.slip": Known(
        "Each of 50 rows is even over 50 states, and fails if some count of its 10,000 draws is 150 or less. "
        "Convolving the counts' law gives 0.005732 for that, and all 50 rows are learned.",
        build(*([(x % 2, dict.fromkeys(range(50), 0.02))] for x in range(50))),
        {"gamma": HALF, "delta": TENTH, "m": 10**4},
        failure_rate=0.2498,
    ),
    # A lower-order term that is dropped.
    "inverse-count.slip": Known(
        "With 100 draws at p = 0.03 the mean is 0.458, and 4/9 = 0.444 is claimed.",
        parameters={"delta": TENTH},
        values=(100, F(3, 100)),
    ),
    "empirical-bonus.slip": Known(
        "Here m is 309,259. With probability (1 − 1e-6)^m the first batch of state 0 never leaves it, "
        "so that it has no variance and no bonus, and falls short by about 1e-6.",
        build([(0, {0: 1 - 1e-6, 1: 1e-6})], [(1, {0: 1})]),
        {"gamma": HALF, "epsilon": HALF, "delta": TENTH},
        failure_rate=0.7340,
    ),
    # A failure probability that is understated.
    "distribution-band.slip": Known(
        "With 100 even outcomes and 700 draws, the claim fails if a partial sum of the counts is 36 or more "
        "from its mean. The rate comes from convolving their law, less the paths that failed.",
        parameters={"delta": TENTH},
        values=(100, 700, [F(1, 100)] * 100),
        failure_rate=0.03937,
    ),
    # "With high probability" used as "always".
    "surviving-arms.slip": Known(
        "Arms of means 0.9 and 0.1 may both give 50 heads in 100. Both then survive, "
        "with a gap of 0.8 and 4r = 0.54.",
        parameters={"delta": TENTH},
        values=(2, 100, F(9, 10), TENTH, [50, 50], [50, 50]),
    ),
    "final-policy.slip": Known(
        "The actions of state 0 reach the paying state with chances 0.9 and 0.5. If the whole batch of the "
        "first stays, R-max settles on the second, which is worth 0.4 against 0.62.",
        build([(0, {0: 0.1, 1: 0.9}), (0, {0: 0.5, 1: 0.5})], [(1, {0: 1})] * 2),
        {"gamma": HALF, "epsilon": TENTH, "delta": TENTH},
        first_batches={(0, 0): {0: 1}},
    ),
    # A quantity that depends on the data.
    "mean-bonus.slip": Known(
        "Forty draws see at most 40 of 100 even outcomes. The bonus then has a mean of at least 0.88 and an "
        "average of at most 0.71, which are 0.175 or more apart on every path, and the radius is 0.170.",
        parameters={"delta": TENTH},
        values=(100, 40, [F(1, 100)] * 100),
        failure_rate=1.0,
    ),
    # A wrong direction, and a forgotten tie.
    "gradient-domination.slip": Known(
        "In each of 16 states the policy stays for nothing. The other action leads to state 0, and pays 1 "
        "there alone. The loss is 17/16, and with ‖μ/d*‖ = 2 only 1/2 is claimed.",
        build(*([(0, {x: 1}), (int(x == 0), {0: 1})] for x in range(16))),
        {"gamma": HALF},
        values=(0,) * 16,
    ),
    "departures.slip": Known(
        "At γ = 1/2 state 0 is tied between 1 at each later step and 1 now. A policy that takes the second "
        "departs once and loses nothing, though the smallest positive gap is 1.",
        build([(0, {1: 1}), (1, {2: 1})], [(1, {1: 1}), (0, {1: 1})], [(0, {2: 1})] * 2),
        {"gamma": HALF},
        values=(1, 0, 0),
    ),
}
