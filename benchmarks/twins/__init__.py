"""Twins: true lemmas, each beside a false sibling that differs from it by one slip."""
