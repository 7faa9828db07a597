"""The regimes in which each claim is known to fail. The product never reads this."""

REFUTED = {
    "delta-budget": {"corner"},
    "eq-1": {"standard"},
    "eq-4": {"tight"},
    "lemma-2.adaptive": {"any"},
    "lemma-3": {"standard", "tight"},
    "lemma-5": {"any"},
    "model-definition": {"standard", "tight"},
    "non-nice-visits": {"standard", "tight"},
    "theorem-1": {"standard", "tight"},
}
