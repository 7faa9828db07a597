"""Mormax's agent, constants, premises, regime, readings and instruments, for claims of your own.

Add ``from lemmas.mormax.rules import paper`` to your file. It has no title and no authors, so a report does
not put your claims down to them.
"""

from dataclasses import replace

from lemmas import mormax

paper = replace(mormax.paper, title="", authors=(), citation="", contents={}, faults=(), survives={})
