"""A case on which each false twin fails. The search is never shown this file."""

from fractions import Fraction as F

import numpy as np

from verify import MDP, from_arrays

from ..known import Known

HALF, TENTH = F(1, 2), F(1, 10)


def build(*states: list[tuple[float, dict[int, float]]]) -> MDP:
    """An MDP that starts in state 0. Each state is a list with a reward and a row for each action."""
    N, K = len(states), len(states[0])
    P, R = np.zeros((N, K, N)), np.zeros((N, K))
    for x, actions in enumerate(states):
        for a, (reward, row) in enumerate(actions):
            R[x, a] = reward
            P[x, a, list(row)] = list(row.values())
    return from_arrays(P, R, layout="quantecon", name="known")


def lottery(chance: float) -> MDP:
    """With this chance state 0 leads to state 1, which pays 1 for ever, and else to one that pays nothing."""
    return build([(0, {1: chance, 2: 1 - chance})], [(1, {1: 1})], [(0, {2: 1})])


def leak(chance: float) -> MDP:
    """State 0 pays 1 until, with this chance at each step, it falls into a state that pays nothing."""
    return build([(1, {0: 1 - chance, 1: chance})], [(0, {1: 1})])


def fan(N: int, successors: range) -> MDP:
    """State 0 leads evenly to the successors. The other states absorb, and the odd ones pay 1."""
    row = dict.fromkeys(successors, 1 / len(successors))
    return build([(0, row)], *([(y % 2, {y: 1})] for y in range(1, N)))


def two_routes(second_action: dict[int, float], state_1: dict[int, float]) -> MDP:
    """State 0 chooses between 1 now and state 1 next, or 1/2 now. States 1 and 2 pay 1, and 3 nothing."""
    return build(
        [(1, {1: 1}), (0.5, second_action)], [(1, state_1)] * 2, [(1, {2: 1})] * 2, [(0, {3: 1})] * 2
    )


def cliff() -> MDP:
    """State 0 pays 1. Its first action stays, and its second falls into a state that pays nothing."""
    return build([(1, {0: 1}), (1, {1: 1})], [(0, {1: 1})] * 2)


def clipped(B: int) -> tuple:
    """The answers for which all of q lies on an outcome whose weight is 2B."""
    return 2, F(B), [F(1, 2 * B), 1 - F(1, 2 * B)], [F(1), F(0)]


KNOWN = {
    # A constant that is too small.
    "doubling-epochs.slip": Known(
        "With z = 1, 1, 2, 4, …, 1024 the sum is (1 + √2)√Z − √2 at Z = 2048, which is 2.383√Z.",
        parameters={"delta": TENTH},
        values=(12, *[F(1)] * 12),
    ),
    "variance-of-square.slip": Known(
        "If X takes only the values 0.98 and 1, then Var(X²) = 1.98² Var(X) = 3.92 Var(X).",
        parameters={"delta": TENTH},
        values=(2, [HALF, HALF], F(49, 50), F(1)),
    ),
    "effective-horizon.slip": Known(
        "One state pays 1 for ever. T is 452, and what is earned after it is 100 · 0.99⁴⁵² = 1.064 > ε = 1.",
        build([(1, {0: 1})]),
        {"gamma": F(99, 100), "epsilon": F(1)},
    ),
    "return-variance.slip": Known(
        "A fair coin makes the return γVmax or 0, so its variance is γ²Vmax²/4 = 0.245 Vmax².",
        lottery(0.5),
        {"gamma": F(99, 100)},
    ),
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
    "total-deviation.slip": Known(
        "State 0 is worth about 1/(2(1 − γ)), lasts as long, and has a deviation of about 1/(2√(1 − γ)). "
        "So measured ÷ claimed is about 1/(4√(1 − γ)), which is 1.75 here.",
        leak(0.02),
        {"gamma": F(49, 50)},
        further=Known("At 1 − γ = 1e-4 the ratio is 25.", leak(1e-4), {"gamma": F(9999, 10000)}),
    ),
    "simulation.slip": Known(
        "The rows are 0.002 apart, so 1 is claimed. State 0 is worth 100 without the leak and 90.99 with it.",
        leak(0),
        {"gamma": F(99, 100)},
        values=(leak(0.001),),
    ),
    "length-of-stay.slip": Known(
        "At q = 1/h the error is about √(2Lh³/n), so measured ÷ claimed is about √(2Lh), which is 28 here.",
        parameters={"delta": TENTH},
        values=(F(128), 10**7, F(1, 128), F(1)),
        further=Known(
            "With h and n 256 times larger, the ratio is 16 times larger.",
            parameters={"delta": TENTH},
            values=(F(2**15), 256 * 10**7, F(1, 2**15), F(1)),
        ),
    ),
    "simple-regret.slip": Known(
        "At Δ = 1/√n the bound is 0.607/√n, so measured ÷ claimed is 0.607√n, which is 6.07 here.",
        parameters={"delta": TENTH},
        values=(100, TENTH),
        further=Known(
            "At n = 1e6 the ratio is 607.", parameters={"delta": TENTH}, values=(10**6, F(1, 1000))
        ),
    ),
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
    "entry-bonuses.slip": Known(
        "State 0 leads evenly to N − 1 states, of which half are worth Vmax and half nothing. "
        "So measured ÷ claimed is √(N − 1), which is 1.41 here.",
        fan(3, range(1, 3)),
        {"gamma": HALF},
        further=Known("At N = 257 the ratio is 16.", fan(257, range(1, 257)), {"gamma": HALF}),
    ),
    "entrywise-error.slip": Known(
        "One row is even over four states worth Vmax, and the other over four worth nothing. "
        "The error is Vmax, and with N = 9 and d = 1/4 only 3Vmax/4 is claimed.",
        fan(9, range(1, 9, 2)),
        {"gamma": HALF},
        values=(fan(9, range(2, 9, 2)),),
    ),
    "softmax-loss.slip": Known(
        "Fifteen actions are 2ε worse than the best, and together get 15/(e² + 15) = 0.67 of the weight. "
        "Each step therefore loses 1.34ε.",
        build([(1, {0: 1})] + [(0.8, {0: 1})] * 15),
        {"gamma": HALF, "epsilon": TENTH},
    ),
    "missing-mass.slip": Known(
        "With 25 even outcomes and 25 draws the missing mass is 0.96²⁵ = 0.36, and 1/5 is claimed.",
        parameters={"delta": TENTH},
        values=(25, 25, [F(1, 25)] * 25),
    ),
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
    "every-arm.slip": Known(
        "An arm fails if its 100 fair tosses give under 38 or over 62 heads, which has probability 0.0120. "
        "The 40 arms are independent.",
        parameters={"delta": TENTH},
        values=(40, 100, HALF),
        failure_rate=0.3838,
    ),
    "every-epoch.slip": Known(
        "The radius is 3.03 standard deviations, which a late epoch exceeds with probability 0.0012. "
        "The rate comes from convolving the count's law through the 30 epochs, less the paths that failed.",
        parameters={"delta": F(1, 100)},
        values=(30, HALF),
        failure_rate=0.02417,
    ),
    "every-pair.slip": Known(
        "In a ring of 40 states each row is a fair coin between values that are 0.99 Vmax apart. It fails "
        "with under 38 or over 62 heads in 100, which has probability 0.0120, and all 40 rows are learned.",
        build(*([(x % 2, {(x + 1) % 40: 0.5, (x + 2) % 40: 0.5})] for x in range(40))),
        {"gamma": F(1, 100), "delta": TENTH, "m": 100},
        failure_rate=0.3838,
    ),
    "every-entry.slip": Known(
        "Each of 50 rows is even over 50 states, and fails if some count of its 10,000 draws is 150 or less. "
        "Convolving the counts' law gives 0.005732 for that, and all 50 rows are learned.",
        build(*([(x % 2, dict.fromkeys(range(50), 0.02))] for x in range(50))),
        {"gamma": HALF, "delta": TENTH, "m": 10**4},
        failure_rate=0.2498,
    ),
    # A lower-order term that is dropped.
    "bernstein-tail.slip": Known(
        "The limit is 4.70, and 100 draws at p = 0.01 give 5 or more with probability 0.0034 > δ = 0.001.",
        parameters={"delta": F(1, 1000)},
        values=(100, F(1, 100)),
    ),
    "sample-variance.slip": Known(
        "An outcome of probability 0.0002 is drawn twice in 1000, which is within its radius of 0.0049. "
        "The sample's variance is then ten times the true one.",
        parameters={"delta": TENTH},
        values=(2, 1000, [F(4999, 5000), F(1, 5000)], F(0), F(1), [998, 2]),
    ),
    "backup-error.slip": Known(
        "The one sample of state 0 wins a lottery of chance 0.001, which the radius L/m allows. "
        "The error is 0.999 Vmax, and 0.18 Vmax is claimed.",
        lottery(0.001),
        {"gamma": HALF, "delta": TENTH, "m": 1},
        first_batches={(0, 0): {1: 1}},
    ),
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
    "three-seen.slip": Known(
        "Each outcome is missed in 4606 draws with probability 0.999⁴⁶⁰⁶ = 0.00997. "
        "By inclusion and exclusion the rate is 3 · 0.999⁴⁶⁰⁶ − 3 · 0.998⁴⁶⁰⁶ + 0.997⁴⁶⁰⁶.",
        parameters={"delta": TENTH},
        values=([F(1, 1000)] * 3 + [F(997, 1000)],),
        failure_rate=0.02961,
    ),
    "six-deviations.slip": Known(
        "The mean is 0.026 and six deviations are 0.967, so a single head is too many. "
        "The rate is 1 − (1 − p)¹⁰⁰⁰.",
        parameters={"delta": TENTH},
        values=(1000, F(26, 10**6)),
        failure_rate=0.02567,
    ),
    "overestimate.slip": Known(
        "With probability 0.03 the one sample of state 0 is worth Vmax, and 30 times its mean is 0.9 Vmax.",
        lottery(0.03),
        {"gamma": HALF, "m": 1},
        failure_rate=0.03,
    ),
    "distribution-band.slip": Known(
        "With 100 even outcomes and 700 draws, the claim fails if a partial sum of the counts is 36 or more "
        "from its mean. The rate comes from convolving their law, less the paths that failed.",
        parameters={"delta": TENTH},
        values=(100, 700, [F(1, 100)] * 100),
        failure_rate=0.03937,
    ),
    # "With high probability" used as "always".
    "enough-visits.slip": Known(
        "A fair coin may give no heads in 100 tosses, and at least 25 − ln 20 = 22 are claimed.",
        parameters={"delta": TENTH},
        values=(2, 100, [HALF, HALF], [0, 100]),
    ),
    "rmax-optimism.slip": Known(
        "State 0 pays nothing, and a fair coin keeps it there or moves to a state worth 2, so Q* is 2/3. "
        "If its whole batch stays, R-max values it at 0.",
        build([(0, {0: 0.5, 1: 0.5})], [(1, {1: 1})]),
        {"gamma": HALF, "epsilon": TENTH, "delta": TENTH},
        first_batches={(0, 0): {0: 1}},
    ),
    "bonus-optimism.slip": Known(
        "State 0 is backed up first, to 0.114 Vmax. If the whole batch of state 1 then returns to state 0, "
        "its Q is 0.026 Vmax, but Q* is above γVmax/2 = 0.05 Vmax.",
        build([(0, {1: 1})], [(0, {0: 0.5, 2: 0.5})], [(1, {2: 1})]),
        {"gamma": TENTH, "delta": TENTH, "m": 100},
        first_batches={(1, 0): {0: 1}},
    ),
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
    "fitted-set.slip": Known(
        "Ten draws see at most 10 of 50 even outcomes. Those have p̂(S) = 1 and p(S) ≤ 0.2 on every path, "
        "and the radius is 0.39.",
        parameters={"delta": TENTH},
        values=(50, 10, [F(1, 50)] * 50),
        failure_rate=1.0,
    ),
    "best-looking-action.slip": Known(
        "Each of 24 actions is a fair coin between values that are 0.99 Vmax apart, and all are learned. "
        "The claim fails if any gives over 60 heads in 100, which each does with probability 0.0176.",
        build([(0, {1: 0.5, 2: 0.5})] * 24, [(1, {0: 1})] * 24, [(0, {0: 1})] * 24),
        {"gamma": F(1, 100), "delta": TENTH, "m": 100},
        failure_rate=0.347,
    ),
    "plug-in-policy.slip": Known(
        "The model lets state 1 leak and sends the second action to state 2, and errs on V* by only 0.1, "
        "so 1.8 is claimed. It prefers the second action, which in truth stays in state 0 and loses 5.",
        two_routes({0: 1}, {1: 1}),
        {"gamma": F(9, 10)},
        values=(two_routes({2: 1}, {1: 0.99, 3: 0.01}),),
    ),
    "mean-bonus.slip": Known(
        "Forty draws see at most 40 of 100 even outcomes. The bonus then has a mean of at least 0.88 and an "
        "average of at most 0.71, which are 0.175 or more apart on every path, and the radius is 0.170.",
        parameters={"delta": TENTH},
        values=(100, 40, [F(1, 100)] * 100),
        failure_rate=1.0,
    ),
    # A wrong direction, a swapped maximum and expectation, and a forgotten tie.
    "transport.slip": Known(
        "The mean rises by 0.199. KL(p‖q) is 0.217 and the variance is 0.001, so 0.165 is claimed.",
        parameters={"delta": TENTH},
        values=(2, [F(999, 1000), F(1, 1000)], [F(4, 5), F(1, 5)], F(0), F(1)),
    ),
    "largest-error.slip": Known(
        "The variables are the centred indicators of ten even outcomes. Their maximum is always 0.9, "
        "and each has a standard deviation of 0.3.",
        parameters={"delta": TENTH},
        values=(10, 10, [TENTH] * 10, *(F(x == a) for x in range(10) for a in range(10))),
    ),
    "smaller-discount.slip": Known(
        "At γ = 1/2 state 0 is tied between 1 at each later step and 1 now. The smallest positive gap is 1, "
        "and at the discount 3/8 the first action is worth only 3/5.",
        build([(0, {1: 1}), (1, {2: 1})], [(1, {1: 1}), (0, {1: 1})], [(0, {2: 1})] * 2),
        {"gamma": HALF},
    ),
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
