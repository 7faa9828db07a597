"""Each function gives what is measured, a true rate for it, and a false one."""

from math import ceil, exp, inf, lgamma, log, sqrt

from verify import at_most, claim, require


def twins(id, up_to, *limits):
    def declare(sides):
        for name, which in (id, 1), (f"{id}.slip", 2):

            def check(case, which=which):
                found = sides(case)
                yield at_most(found[0], found[which])

            globals()[name] = claim(name, domain="plain", up_to=up_to, limits=limits)(check)

    return declare


@twins("harmonic-sum", "constant")
def _(case):
    """A logarithm is lost."""
    n = case.integer(2, inf)
    return 1 + log(n), log(n), 1


@twins("log-factorial", "constant")
def _(case):
    """ln n! is about n ln n."""
    n = case.real(2, inf)
    return lgamma(n + 1), n * log(n), n


@twins("iterated-logarithm", "constant")
def _(case):
    """The ratio is √(ln ln n)."""
    n = case.real(16, inf)
    return sqrt(2 * n * log(log(n))), sqrt(n * log(log(n))), sqrt(n)


@twins("many-logs", "logs")
def _(case):
    """A power of 0.01 is lost."""
    n = case.real(2, inf)
    return sqrt(n) * log(n) ** 12, sqrt(n), n**0.49


@twins("subpolynomial", "logs")
def _(case):
    """exp(√ln n) outgrows every power of ln n."""
    n = case.real(2, inf)
    return n * exp(sqrt(log(n))), n**1.001, n


@twins("policies", "logs")
def _(case):
    """The count is exponential."""
    n = case.integer(1, inf)
    return 2**n, exp(n), n**5


@twins("geometric-tail", "constant")
def _(case):
    """The tail is only polynomial."""
    n = case.real(1, inf)
    return 1 / n**2, 1 / n, exp(-n)


@twins("late-plateau", "constant")
def _(case):
    """It levels off, but does not fall."""
    n = case.real(1, inf)
    return min(n, 1e40), 1, 1 / log(n + 1)


@twins("cancellation", "constant")
def _(case):
    """The error is about 1/(2n)."""
    n = case.real(1, inf)
    return abs(n * log(1 + 1 / n) - 1), 1 / n, 1 / n**1.1


@twins("root-difference", "constant")
def _(case):
    """The difference is about 1/(2√n)."""
    n = case.real(1, inf)
    return sqrt(n + 1) - sqrt(n), 1 / sqrt(n), 1 / sqrt(n * log(n + 1))


@twins("effective-horizon", "constant", "gamma")
def _(case):
    """The logarithm of 1/(1 − γ) is lost."""
    gamma = case.real(0.5, 1)
    require(gamma < 1)
    return ceil(log(10 / (1 - gamma)) / log(1 / gamma)), log(2 / (1 - gamma)) / (1 - gamma), 1 / (1 - gamma)


@twins("value-iterations", "logs", "gamma", "epsilon")
def _(case):
    """A root of 1/(1 − γ) is lost."""
    gamma, epsilon = case.real(0.5, 1), case.real(0, 0.5)
    require(gamma < 1 and epsilon > 0)
    return log(1 / (epsilon * (1 - gamma))) / log(1 / gamma), 1 / (1 - gamma), 1 / sqrt(1 - gamma)


@twins("binary-entropy", "constant", "p")
def _(case):
    """Near 0 it is p ln(1/p)."""
    p = case.real(0, 0.5)
    require(p > 0)
    return -p * log(p) - (1 - p) * log(1 - p), p * log(1 / p), p


@twins("coin-divergence", "constant", "gap")
def _(case):
    """Near 0 it is 2·gap²."""
    gap = case.real(0, 0.25)
    require(gap > 0)
    return -log(1 - 4 * gap**2) / 2, gap**2, gap**2.05


@twins("small-constant", "constant", "L")
def _(case):
    """It fails as L goes to 0."""
    L = case.real(0, inf)
    require(L > 0)
    return sqrt(L) + L, sqrt(L) + L**2, L + L**2


@twins("union-bound", "constant")
def _(case):
    """The logarithm of 1/δ is lost."""
    n, delta = case.integer(2, inf), case.setting.delta
    return sqrt(2 * log(2 * n / delta)), sqrt(log(n / delta)), sqrt(log(n))


@twins("sample-size", "logs", "epsilon", "delta")
def _(case):
    """Chebyshev's bound has 1/δ."""
    epsilon, delta = case.real(0, 0.5), case.setting.delta
    require(epsilon > 0)
    return ceil(1 / (4 * epsilon**2 * delta)), 1 / (epsilon**2 * delta), 1 / epsilon**2


@twins("fixed-gap", "constant", "T")
def _(case):
    """For each gap the regret grows as ln T."""
    T, gap = case.real(2, inf), case.real(1e-6, 1)
    return min(T * gap, log(T) / gap), log(T), sqrt(log(T))


@twins("worst-gap", "constant", "T", "gap")
def _(case):
    """At a gap of √(ln T/T) the regret is √(T ln T), and at 1/√T it is √T."""
    T, gap = case.real(2, inf), case.real(0, 1)
    require(gap > 0)
    return min(T * gap, log(T) / gap), sqrt(T * log(T)), T**0.48


@twins("explore-then-commit", "logs")
def _(case):
    """At a gap of T^(−1/3) the regret is about T^(2/3)."""
    T, gap = case.real(2, inf), case.real(0, 1)
    m = T ** (2 / 3)
    return gap * (m + T * exp(-m * gap**2 / 4)) if gap <= 2 * T ** (-1 / 3) else 0, T ** (2 / 3), T**0.6


@twins("lower-order-term", "logs")
def _(case):
    """The second term leads when S is large beside T."""
    S, T = case.integer(1, inf), case.integer(1, inf)
    return sqrt(S * T) + S**2 * log(T + 1), sqrt(S * T) + S**2, sqrt(S * T) + S**1.9


@twins("burn-in", "logs")
def _(case):
    """At T = S³ the second term, S^2.1, passes the first, S²."""
    S, T = case.real(1, inf), case.real(1, inf)
    require(T >= S**3)
    return sqrt(S * T) + S**2.1, sqrt(S * T) * T**0.04, sqrt(S * T)


@twins("cross-term", "constant")
def _(case):
    """Both terms of the false bound are passed where a is b²."""
    a, b = case.real(1, inf), case.real(1, inf)
    return a * b**2, a**2 + b**4, a**1.9 + b**4


@twins("three-sizes", "logs")
def _(case):
    """The product passes the false bound where all three are equal."""
    S, A, H = case.real(1, inf), case.real(1, inf), case.real(1, inf)
    return S * A * H, S**3 + A**3 + H**3, S**2.9 + A**2.9 + H**2.9


@twins("subsets", "constant")
def _(case):
    """For a fixed k, the logarithm of n choose k grows as ln n."""
    n = case.integer(2, inf)
    k = case.integer(1, n)
    return k * log(exp(1) * n / k), k * log(2 * n), k


@twins("epochs", "constant")
def _(case):
    """The count of doublings grows with T."""
    S, T = case.integer(1, inf), case.integer(1, inf)
    require(T >= 2 * S)
    return S * log(8 * T / S, 2), S * log(T), S * log(S + 1)


@twins("elliptical-potential", "constant")
def _(case):
    """The logarithm stands under the root, but is there."""
    d, T = case.integer(1, inf), case.integer(2, inf)
    return sqrt(2 * T * d * log(1 + T / d)), sqrt(d * T * log(T)), sqrt(d * T)


@twins("self-bounding", "constant")
def _(case):
    """The root of x = a + b√x is about b² when a is small."""
    a, b = case.real(1, inf), case.real(1, inf)
    return ((b + sqrt(b**2 + 4 * a)) / 2) ** 2, a + b**2, a + b * sqrt(a)


@twins("step-size", "constant")
def _(case):
    """This step size is tuned for another K."""
    K, T = case.integer(2, inf), case.integer(1, inf)
    eta = sqrt(log(K) / T)
    return log(K) / eta + eta * T * K, K * sqrt(T * log(K)), sqrt(K * T * log(K))


@twins("covering-number", "constant", "d", "epsilon")
def _(case):
    """The logarithm of the net's size grows as ε shrinks."""
    d, epsilon = case.integer(1, inf), case.real(0, 0.5)
    require(epsilon > 0)
    return d * log(1 + 2 / epsilon), d * log(1 / epsilon), d * log(d + 1)
