"""The causes of the refutations, in words. An audit reports one only if it finds the evidence for it."""

from lemmas.mormax import examples
from verify import Fault

FAULTS = [
    Fault(
        "Theorem 1 allows about ε⁻² mistakes, and the agent can make ε⁻³.",
        "Two states are enough, if one is rare. It happens however ties are broken.",
        "The main theorem is false as printed, and no constant or logarithm can save it.",
        shows=examples.RATE,
        figure="rate_figure",
    ),
    Fault(
        "The proof assumes that a fresh batch is tested, and the listing never tests it.",
        "So one unlucky batch can stay in the model, though no failure event occurs.",
        "That path is very unlikely, but it leaves near-linear growth in N unproved for the listing.",
        shows=examples.UNTESTED_BATCH,
        figure="nice_set_figure",
    ),
    Fault(
        "With a tight Vmax, the agent can err for ever.",
        "A rejected first batch leaves its pair marked as known, and it is never learned.",
        "It is easily avoided: take Vmax = Rmax/(1−γ).",
        shows=examples.TIGHT_VMAX,
    ),
    Fault(
        "Lemma 5 is false for an arbitrary v.",
        "With v = 0 its premise says nothing of the transitions.",
        "Eq. 7 needs it only with v = V₁ or V₂.",
        claims=["lemma-5"],
        slip=True,
    ),
    Fault(
        "§3.1 defines another model than the listing builds.",
        "They differ after a rejection, and with a tight Vmax.",
        "Only the definition need change.",
        claims=["model-definition"],
        slip=True,
    ),
    Fault(
        "The failure chances can add up to more than δ.",
        "That takes a γ so small that ε₂ > Vmax.",
        "It changes no rate.",
        claims=["delta-budget"],
        slip=True,
    ),
]

SURVIVES = {
    "lemma-2": "Lemma 2, the paper's key idea, held on every case that we tried.",
    "fresh-theorem": "Near-linear growth in N survives for a repaired agent, which tests its fresh batches: "
    "we prove Õ(NK·Vmax³/(ε³(1−γ)³)) for it. That proof is ours, and has not been peer-reviewed.",
}
