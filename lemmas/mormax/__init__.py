"""The Mormax paper, with one claim to a file. An id with a dot in it is a statement of ours."""

from lemmas.mormax import constants
from lemmas.mormax.agent import Mormax
from lemmas.mormax.contents import CONTENTS
from lemmas.mormax.faults import FAULTS, SURVIVES
from lemmas.mormax.instruments.failures import Failures
from lemmas.mormax.instruments.nice_set import NiceSet
from lemmas.mormax.keep_agent import MormaxKeep
from lemmas.mormax.readings import READINGS
from lemmas.mormax.repairs.fresh_agent import MormaxFresh
from verify import Paper, Regime

paper = Paper(
    "Model-based reinforcement learning with nearly tight exploration complexity bounds",
    name="mormax",
    authors=["István Szita", "Csaba Szepesvári"],
    citation="ICML 2010",
    agent="mormax",
    agents={"mormax": Mormax, "mormax-fresh": MormaxFresh, "mormax-keep": MormaxKeep},
    constants={
        "eps1": constants.eps1,
        "eps2": constants.eps2,
        "delta1": constants.delta1,
        "kappa": constants.kappa,
        "H": constants.H,
        "escape_bound": constants.escape_bound,
    },
    symbols={"eps1": "ε₁", "eps2": "ε₂", "delta1": "δ₁", "kappa": "κ", "escape_bound": "Lemma 3's bound"},
    premises={"constants that make sense: ε < Vmax and δ₁ < 1": constants.make_sense},
    regimes={
        "corner": Regime(
            "ε₂ > Vmax", "a corner, where γ is so small that ε₂ passes Vmax", constants.in_corner
        )
    },
    readings=READINGS,
    instruments=[NiceSet, Failures],
    contents=CONTENTS,
    faults=FAULTS,
    survives=SURVIVES,
)
