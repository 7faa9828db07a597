"""Our repair of the algorithm, and what we claim of it. A repaired lemma stands beside its original."""
