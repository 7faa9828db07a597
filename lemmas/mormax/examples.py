"""Cases small enough for a pencil. findings.md works through them. No verdict is assumed of any."""

from verify import example

RARE_STATE = example("rare-state:q=8e-6", gamma=0.5, epsilon=1e-6, shows="the rate in ε")
TIGHT_CYCLE = example(
    "tight-cycle", gamma=0.5, epsilon=0.05, vmax="tight", shows="a rejection that locks a pair"
)
SWAPPED_CYCLE = example(
    "tight-cycle:swap=1", gamma=0.5, epsilon=0.05, vmax="tight", shows="a rejection that locks a pair"
)
UNLUCKY_COIN = example(
    "coin", gamma=0.5, epsilon=0.1, first_batches={(0, 0): {0: 1}}, shows="a bad batch that is never replaced"
)
RETURN_COIN = example(
    "return-coin",
    gamma=0.5,
    epsilon=0.1,
    vmax="tight",
    reading="vmax",
    first_batches={(1, 0): {0: 0.51, 1: 0.49}},
    shows="a Vmax that bounds V* but not every path",
)
LATE_REWARD = example("ring:n=19,at=17", gamma=0.9, epsilon=1.15, vmax="tight", shows="a reward just past H")
