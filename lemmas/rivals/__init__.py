"""Claims about Mormax's rivals. README.md, beside this file, derives them."""

from lemmas.mormax import paper as mormax
from verify import Paper

paper = Paper(
    "R-max, Delayed Q-learning, and a Mormax that keeps its samples",
    name="rivals",
    citation="our statements, after Strehl, Li and Littman, JMLR 2009",
    constants=mormax.constants,
    premises=mormax.premises,
    regimes=mormax.regimes,
    readings=mormax.readings,
    instruments=mormax.instruments,
)
