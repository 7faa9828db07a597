"""A case on which each false twin fails. The search is never shown this file."""

from fractions import Fraction

from ..known import Known

ZERO = Fraction(0)
HALF = Fraction(1, 2)
ONE = Fraction(1)

KNOWN = {
    "geometric-series.slip": Known(
        "With one term and gamma = 1/2 the sum is 1, and the closed form is 3/2.",
        values=(1, HALF),
    ),
    "rollout-length.slip": Known(
        "With gamma = 1/4 and epsilon = 1 the length 0.38 is rounded down to 0, so the tail is 4/3.",
        values=(Fraction(1, 4), ONE),
    ),
    "small-step-log.slip": Known(
        "At eta = 2^-20 the logarithm exceeds the bound by about eta^3/3 = 2.9e-19, or 3e-13 of its size.",
        values=(Fraction(1, 2**20),),
    ),
    "step-size-weights.slip": Known(
        "With H = 1 and t = 2 the last weight is 2/3, and H/t is 1/2.",
        values=(1, 2),
    ),
    "polynomial-epochs.slip": Known(
        "Two epochs last 0 + 1 steps, and the lower bound is 64/6.",
        values=(2,),
    ),
    "explore-then-commit.slip": Known(
        "With T = 8, m is 2 and the regret is 2 + 16/sqrt(2) = 13.3. The bound is 12.5.",
        values=(8,),
    ),
    "hoeffding-mgf.slip": Known(
        "With p = 1/16 and lambda = 4 the expectation is 3.39, and the bound is exp(15/32) = 1.60.",
        values=(Fraction(1, 16), Fraction(4)),
    ),
    "likely-state-missed.slip": Known(
        "With p = 1/2 and n = 2000 the chance 2^-2000 exceeds e^-2000. Both underflow to 0 as floats.",
        values=(2000, HALF),
    ),
    "iterated-log.slip": Known(
        "At T = 10^15 the iterated logarithm is 3.542. It first passes 3.5 near 2.4e14.",
        values=(10**15,),
    ),
    "stirling-remainder.slip": Known(
        "At n = 1000 the remainder exceeds 1/(12n + 1) by 6.9e-9, which is 1.2e-12 of ln n! = 5912.",
        values=(1000,),
    ),
    "soft-value.slip": Known(
        "Two actions of value 0 at temperature 2 have the soft value 2 ln 2, and the bound is ln 2.",
        values=(2, Fraction(2), ZERO, ZERO),
    ),
    "spread-of-returns.slip": Known(
        "Two returns that are 1 apart have s = sqrt(1/2) = 0.707, and half their range is 0.5.",
        values=(2, ZERO, ONE),
    ),
    "adagrad-sum.slip": Known(
        "Twelve gradients of 1 give the sum of 1/sqrt(t), which is 5.61. The bound is sqrt(24) = 4.90.",
        values=(12, *[ONE] * 12),
    ),
    "categorical-projection.slip": Known(
        "With gamma = 0 the atoms are 0 and 1. The reward 1/4 is rounded to 0, so the mean falls by 1/4.",
        values=(2, ZERO, Fraction(1, 4), [HALF, HALF]),
    ),
    "resolvent-range.slip": Known(
        "Both states lead to the first, with rewards 1 and gamma = 1/2. The solution (3, 1) exceeds 2.",
        values=(2, HALF, [ONE, ZERO], [ONE, ZERO], ONE, ONE),
    ),
    "spectral-radius.slip": Known(
        "When both states lead to the first, the largest singular value is sqrt(2) times gamma.",
        values=(2, HALF, [ONE, ZERO], [ONE, ZERO]),
    ),
    "neumann-tail.slip": Known(
        "One state with reward 1 and gamma = 1/2 has value 2. With 60 terms the bound is 2 - 2^-60.",
        values=(1, 60, HALF, [ONE], ONE),
    ),
    "holding-time.slip": Known(
        "Two states that swap have K_ss = (1 + e^-2)/2 = 0.568 at t = 1, and the lower bound is 1.",
        values=(2, ONE, [ZERO, ONE], [ONE, ZERO]),
    ),
    "elliptical-potential.slip": Known(
        "One feature equal to 1 with lambda = 1/8 gives the sum 8, and the bound is 2 ln 9 = 4.39.",
        values=(1, 1, Fraction(1, 8), ONE),
    ),
    "determinant-trace.slip": Known(
        "With X the 2 by 2 identity and lambda = 1 the determinant is 4, and the bound is 9/4.",
        values=(2, 2, ONE, ONE, ZERO, ZERO, ONE),
    ),
    "eigenvalue-shift.slip": Known(
        "Adding the 2 by 2 matrix of ones to the zero matrix moves an eigenvalue by 2. No entry exceeds 1.",
        values=(2, ZERO, ZERO, ZERO, ONE, ONE, ONE),
    ),
    "least-squares-projection.slip": Known(
        "Projecting (1, 1) on the feature (1/2, 1) gives (3/5, 6/5), whose largest entry exceeds 1.",
        values=(2, 1, HALF, ONE, ONE, ONE),
    ),
    "whitened-width.slip": Known(
        "With V = [[2, 1], [1, 2]] and x = (1, 0) the right side is 2/3, and the upper factor gives 1/2.",
        values=(2, 1, ONE, ONE, ONE, ONE, ZERO),
    ),
    "low-rank-error.slip": Known(
        "Cutting diag(1, 1/2, 1/4) to rank 1 leaves a Frobenius norm of sqrt(5)/4 = 0.559, above 1/2.",
        values=(3, 1, ONE, ZERO, ZERO, ZERO, HALF, ZERO, ZERO, ZERO, Fraction(1, 4)),
    ),
    "binomial-tail.slip": Known(
        "One fair coin lands heads with chance 1/2, and the bound is 1/e = 0.368.",
        values=(1, 1, HALF),
    ),
    "expected-improvement.slip": Known(
        "At x = 1 the integral is phi(1) - Q(1) = 0.0833, and the bound is phi(1)/4 = 0.0605.",
        values=(ONE,),
    ),
    "poisson-lower-tail.slip": Known(
        "With k = 1 and mean 2 the chance is 3 e^-2, and the bound is 2 e^-2.",
        values=(1, Fraction(2)),
    ),
    "chi-square-radius.slip": Known(
        "With d = 1 and delta = 1/1024 the radius is 6.27. The tail there is 0.0123, over 12 times delta.",
        values=(1, Fraction(1, 1024)),
    ),
    "thompson-posterior.slip": Known(
        "After one win in one pull the posterior puts 1/4 below 1/2, but one trial cannot give two wins.",
        values=(1, 1, HALF),
    ),
    "kl-ucb-index.slip": Known(
        "With mean 0, n = 5 and t = 32 the index is 1 - 32^(-1/5) = 1/2, and the bound is 0.",
        values=(5, 32, ZERO),
    ),
}
