"""Our repair of the algorithm, and what we claim of it. proof.md has the proof.

A repaired lemma stands beside its original.
"""
