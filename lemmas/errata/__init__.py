"""Published statements that others have found to be false, each beside its correction.

No claim has an example, so the search must find each counterexample. README.md has the results.
"""

from verify import Fault, Paper

SECOND_HAND = "It is as its reporter restates it: we have not checked it against the original."
LEAN = "a restatement in Lean, in the repository prove2me/formalpedia"

FAULTS = [
    Fault(
        "E01, as we recall it: an L1 bound has no dimension.",
        "The distance between a law and its frequencies grows with the number of outcomes.",
        "Qian, Fruit, Pirotta and Lazaric (2020) pointed this out. We recall the formula, and have not "
        "checked it against the original.",
        claims=["e01"],
    ),
    Fault(
        "E02: policy iteration need not stop.",
        "It can pass back and forth between policies that are tied.",
        "Sutton and Barto point this out themselves, in Exercise 4.4.",
        claims=["e02"],
    ),
    Fault(
        "E04, as restated: a test for staying in a subspace stops one power too soon.",
        "A subspace of dimension q can hold q powers and miss the next.",
        f"This was reported in {LEAN}. {SECOND_HAND}",
        claims=["e04"],
    ),
    Fault(
        "E05, as restated: a regret bound lacks a factor of the gap.",
        "It fails if a gap is large, and is safe if all are at most 1.",
        f"This was reported in {LEAN}. {SECOND_HAND}",
        claims=["e05"],
    ),
    Fault(
        "E06, as restated: the OFUL bound does not hold for every λ.",
        "It needs λ ≥ max(1, L²), and L² for L in its logarithms.",
        f"This was reported in {LEAN}. {SECOND_HAND}",
        claims=["e06"],
    ),
    Fault(
        "E08, as restated: a proof step replaces weights by e in a sum of either sign.",
        "This refutes the step, and neither the lemma nor the regret bound.",
        f"This was reported in {LEAN}. {SECOND_HAND}",
        claims=["e08"],
    ),
    Fault(
        "E03, as restated: the TD matrix needs two premises that are only implicit.",
        "The features must be independent, and the stationary law positive.",
        f"This was reported in {LEAN}. {SECOND_HAND}",
        claims=["e03"],
        slip=True,
    ),
    Fault(
        "E07: a running variance is misprinted.",
        "The listing divides the squared sum by t, where it needs t².",
        f"This was reported in {LEAN}. We have read the line in a text conversion of the paper.",
        claims=["e07"],
        slip=True,
    ),
    Fault(
        "E09, as restated: a step size is at most 1 only by an implicit premise.",
        "It can pass 1 if γ is below 1/5.",
        f"This was reported in the repository Mantissagithub/rlib. {SECOND_HAND}",
        claims=["e09"],
        slip=True,
    ),
    Fault(
        "E10, as restated: a count of calls has an implicit premise on ε.",
        "One call is always made, and the bound is below 1 if ε is far above the rewards.",
        f"This was reported in {LEAN}. {SECOND_HAND}",
        claims=["e10"],
        slip=True,
    ),
]

paper = Paper(
    "A gallery of errata",
    name="errata",
    citation="statements from nine publications, mostly as restated by those who reported them",
    contents={f"e{i:02}": f"E{i:02}" for i in range(1, 11)},
    faults=FAULTS,
)
