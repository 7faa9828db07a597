"""A second set of twins, with one file for each kind of slip."""

from lemmas.mormax.rules import paper

__all__ = ["paper"]
