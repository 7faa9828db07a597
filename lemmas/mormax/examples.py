"""Cases small enough for a pencil. findings.md works through them. No verdict is assumed of any."""

from verify import example, from_edges

# What an example shows ties the claims that fall to it to one fault.
RATE = "the rate in ε"
UNTESTED_BATCH = "a bad batch that is never replaced"
TIGHT_VMAX = "a rejection that locks a pair"

RARE_STATE = example("rare-state:q=8e-6", gamma=0.5, epsilon=1e-6, shows=RATE)
TIGHT_CYCLE = example("tight-cycle", gamma=0.5, epsilon=0.05, vmax="tight", shows=TIGHT_VMAX)
SWAPPED_CYCLE = example("tight-cycle:swap=1", gamma=0.5, epsilon=0.05, vmax="tight", shows=TIGHT_VMAX)
LATE_REWARD = example("ring:n=19,at=17", gamma=0.9, epsilon=1.15, vmax="tight", shows=TIGHT_VMAX)

# States 1 and 2 are worth the same, so no batch of state 0 misses P·V*. The first one sees mostly the rare
# state. The pair is nice at first, is not once state 2 is known, and is again once state 1 is.
FORK = [(0, 0, 1, 1e-6, 1), (0, 0, 2, 0.999999, 1), (1, 0, 0, 1, 0), (2, 0, 0, 1, 0)]
UNLUCKY_FORK = example(
    from_edges(FORK, name="a rare fork"),
    gamma=0.5,
    epsilon=0.1,
    first_batches={(0, 0): {1: 0.99, 2: 0.01}},
    shows=UNTESTED_BATCH,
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

# At the paper's m, a typical batch of a short row is so accurate that every known pair is nice.
# In these cases pairs leave the nice set, and enter it again.
WIDE_ROWS = example("random:n=8,successors=8", gamma=0.5, epsilon=0.8, m=6, shows="rows wider than m")
CHANGING_NICE_SET = [WIDE_ROWS, UNLUCKY_FORK]
