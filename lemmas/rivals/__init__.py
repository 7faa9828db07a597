"""Claims about Mormax's rivals. README.md, beside this file, derives them."""

from lemmas.mormax import paper as mormax
from verify import Paper

paper = Paper(
    "R-max, Delayed Q-learning, and a Mormax that keeps its samples",
    name="rivals",
    citation="our statements, after Strehl, Li and Littman, JMLR 2009",
    premises={"ε < Vmax": lambda s: s.epsilon < s.vmax},
    readings=mormax.readings,  # mormax-keep follows the Mormax listing, and so depends on how that is read
)
