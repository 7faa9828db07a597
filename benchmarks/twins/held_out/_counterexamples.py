"""A case on which each false twin fails. The search is never shown this file."""

from fractions import Fraction as F
from math import isqrt

from verify import MDP

from ..development._counterexamples import HALF, TENTH, build, cliff
from ..known import Known

PLAIN = {"delta": TENTH}


def coin(p: F) -> list[F]:
    return [p, 1 - p]


def long_shots(K: int) -> MDP:
    """Each action of state 0 has a chance of 1e-4 of reaching the one state that pays."""
    return build([(0, {1: 1e-4, 2: 1 - 1e-4})] * K, [(1, {1: 1})] * K, [(0, {2: 1})] * K)


KNOWN = {
    # A constant that is too small.
    "pinsker.slip": Known(
        "A coin of bias 0.55 is 0.1 from a fair one in L1. The divergence is 0.005008, "
        "so 0.00982 is claimed for a square of 0.01.",
        parameters=PLAIN,
        values=(2, coin(F(11, 20)), coin(HALF)),
    ),
    "change-of-measure.slip": Known(
        "The one outcome that pays has p = 0.04 and q = 0.01. The sum of squares is 0.01023, "
        "so 0.0379 is claimed.",
        parameters=PLAIN,
        values=(2, coin(F(1, 25)), coin(F(1, 100)), F(1), F(0)),
    ),
    "conservative-step.slip": Known(
        "The new policy has the advantage 1/2 in state 0, and leads to state 1, where it has −1/2. "
        "The gain falls short by 2α²/(1 + α), which is 1.905α² at α = 1/20, and 1.8α² is claimed.",
        build([(0, {0: 1}), (0, {1: 1})], [(0.5, {1: 1}), (0, {1: 1})]),
        {"gamma": HALF},
        values=(0, 0, 1, 1, F(1, 20)),
    ),
    # A lost power.
    "smoothness.slip": Known(
        "Falling off the cliff with chance α is worth 1/(1 − γ + γα). So measured ÷ claimed is "
        "2γ²/(1 − γ), which is 16.2 here.",
        cliff(),
        {"gamma": F(9, 10)},
        values=(0, 0, 1, 0),
        further=Known(
            "At 1 − γ = 1e-3 the ratio is 1996.", cliff(), {"gamma": F(999, 1000)}, values=(0, 0, 1, 0)
        ),
    ),
    "rare-transitions.slip": Known(
        "Two states worth 100 swap with probability 0.0004, which is below the threshold of 0.0005. "
        "The swaps carry 0.99 · 0.0004 · 100 · 100 = 3.96, and ε is 0.1.",
        build([(1, {0: 0.9996, 1: 0.0004})], [(1, {0: 0.0004, 1: 0.9996})]),
        {"gamma": F(99, 100), "epsilon": TENTH},
    ),
    "plug-in-deviation.slip": Known(
        "From p = 0 the deviation changes by √(e(1 − e)), so measured ÷ claimed is 3 at e = 1/10.",
        parameters=PLAIN,
        values=(F(0), TENTH),
        further=Known("At e = 1e-4 the ratio is 100.", parameters=PLAIN, values=(F(0), F(1, 10**4))),
    ),
    # A lost size.
    "arm-hardness.slip": Known(
        "With gaps of about √(i/25), the sum is the maximum times the harmonic sum of 25 terms, or 3.8.",
        parameters=PLAIN,
        values=(25, *(F(isqrt(40000 * i), 1000) for i in range(1, 26))),
    ),
    "average-gap.slip": Known(
        "Nine states absorb, and the policy has a gap of 1 in state 0 alone. It loses 2 there, "
        "and 6 · 2/9 is claimed.",
        build(*([(int(x > 0), {x: 1}), (1, {x: 1})] for x in range(9))),
        {"gamma": HALF},
        values=(0,) * 9,
    ),
    "foresight.slip": Known(
        "One of K long shots wins about K times as often as a given one. So measured ÷ claimed is about √K, "
        "which is 1.41 here.",
        long_shots(2),
        {"gamma": HALF},
        further=Known("At K = 256 the ratio is 15.8.", long_shots(256), {"gamma": HALF}),
    ),
    # A union bound that is left out.
    "version-space.slip": Known(
        "Each of 20 models passes its 24 tests with probability 0.9²⁴ = 0.0798, and they are independent.",
        parameters=PLAIN,
        values=(20, TENTH),
        failure_rate=0.8103,
    ),
    "learned-support.slip": Known(
        "Each of 40 rows reaches state 1 with probability 0.037 > ln(40)/100, and misses it in 100 draws "
        "with probability 0.963¹⁰⁰ = 0.0230. All 40 rows are learned.",
        build(*([(x, {0: 0.963, 1: 0.037})] * 20 for x in range(2))),
        {"gamma": HALF, "delta": TENTH, "m": 100},
        failure_rate=0.6065,
    ),
    # A lower-order term that is dropped.
    "kl-interval.slip": Known(
        "After 3 heads in 1000, p = 0.008 has a divergence of 0.00207 < c = 0.00230, and 0.0067 is claimed.",
        parameters=PLAIN,
        values=(1000, 3, F(1, 125)),
    ),
    "implicit-sample-size.slip": Known(
        "At a = 20 the size is 79.9, and a ln n is 87.6.", parameters=PLAIN, values=(F(20),)
    ),
    "first-order-error.slip": Known(
        "States 0 and 1 are both worth 2. The model leaks from state 0 to state 1, which costs nothing to "
        "first order, and from there to a state worth nothing. So it errs in state 0, where 0 is claimed.",
        build([(1, {0: 1})], [(1, {1: 1})], [(0, {2: 1})]),
        {"gamma": HALF},
        values=(build([(1, {0: 0.9, 1: 0.1})], [(1, {1: 0.9, 2: 0.1})], [(0, {2: 1})]),),
    ),
    # A failure probability that is understated.
    "likelihood-ratio.slip": Known(
        "A fair coin gives five heads in five with probability 1/32. The bias 0.96 then has the ratio "
        "1.92⁵ = 26.1, and on no other path does it reach 25.",
        parameters=PLAIN,
        values=(5, HALF, F(24, 25)),
        failure_rate=0.03125,
    ),
    "record-value.slip": Known(
        "The row is even over 64 states of different values, so the rate is the mean of (j/64)²⁴ "
        "over j from 0 to 63.",
        build([(0, dict.fromkeys(range(64), 1 / 64))], *([(x / 64, {0: 1})] for x in range(1, 64))),
        {"gamma": TENTH / 10},
        failure_rate=0.03267,
    ),
    # "With high probability" used as "always".
    "median-of-means.slip": Known(
        "Two of three groups may give 80 heads in 100 fair tosses. The median is then off by 0.3, "
        "and 0.2 is claimed.",
        parameters=PLAIN,
        values=(1, 100, HALF, [80, 20], [80, 20], [50, 50]),
    ),
    "learned-variance.slip": Known(
        "State 0 is a fair coin between the values 2/3 and 2, whose variance is 4/9. If its whole batch "
        "stays, the learned variance is 0, and only 236/m is claimed.",
        build([(0, {0: 0.5, 1: 0.5})], [(1, {1: 1})]),
        {"gamma": HALF, "epsilon": TENTH, "delta": TENTH},
        first_batches={(0, 0): {0: 1}},
    ),
    # A quantity that depends on the data.
    "fitted-loss.slip": Known(
        "With one fair toss in each of 20 states, the fit has no error on its data and a true error of 1/2 "
        "on every path. The radius is 0.24.",
        parameters=PLAIN,
        values=(20, 1, HALF),
        failure_rate=1.0,
    ),
    "double-estimate.slip": Known(
        "In 20 states, each of 3 actions is a fair coin between values that are 1 apart, and is drawn once. "
        "A state sees a win with probability 7/8, and the radius of 0.242 is passed if 15 or more do.",
        build(*([(x % 2, {0: 0.5, 1: 0.5})] * 3 for x in range(20))),
        {"gamma": F(1, 100), "delta": TENTH},
        values=(1,),
        failure_rate=0.9688,
    ),
    # A wrong direction and a forgotten tie.
    "density-ratio.slip": Known(
        "An outcome has p = 0.1 and q = 1e-4. The divergence is 0.596, and with B = 1.11 and a sum of "
        "squares of 0.0964 only 0.203 is claimed.",
        parameters=PLAIN,
        values=(2, coin(TENTH), coin(F(1, 10**4))),
    ),
    "small-bonus.slip": Known(
        "State 0 is tied between states 1 and 2, and the smallest positive gap is 1. A bonus of 1/2 in "
        "state 2 puts the second action ahead by 1/2.",
        build([(1, {1: 1}), (1, {2: 1})], *([(1, {x: 1}), (0, {x: 1})] for x in (1, 2))),
        {"gamma": HALF},
        values=(2,),
    ),
    "travel-time.slip": Known(
        "The top of the cliff is worth 10 more than its foot, and random actions fall from it in "
        "1/(1 − 0.45) = 1.82 discounted steps.",
        cliff(),
        {"gamma": F(9, 10)},
    ),
}
