"""Claims about Mormax's rivals. README.md, beside this file, derives them."""

from lemmas.mormax import paper as mormax
from lemmas.rivals.agents.delayed_q import DelayedQ
from lemmas.rivals.agents.e3 import E3
from lemmas.rivals.agents.mbie import MBIE
from lemmas.rivals.agents.mbie_eb import MBIEEB
from lemmas.rivals.agents.oim import OIM
from lemmas.rivals.agents.rmax import RMax
from verify import Paper

paper = Paper(
    "R-max, Delayed Q-learning, and a Mormax that keeps its samples",
    name="rivals",
    citation="our statements, after Strehl, Li and Littman, JMLR 2009",
    agents={"rmax": RMax, "delayed-q": DelayedQ, "e3": E3, "mbie": MBIE, "mbie-eb": MBIEEB, "oim": OIM},
    premises={"ε < Vmax": lambda s: s.epsilon < s.vmax},
    readings=mormax.readings,  # mormax-keep follows the Mormax listing, and so depends on how that is read
)
