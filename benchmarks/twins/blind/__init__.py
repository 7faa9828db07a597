"""Twins that were written without sight of the search, and that it must not be tuned on."""
