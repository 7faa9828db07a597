"""The twins that the search may be tuned on, with one file for each kind of slip."""

from lemmas.mormax.rules import paper

__all__ = ["paper"]
