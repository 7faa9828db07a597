"""What the first release gave to every agent and every file of claims, and now belongs to the Mormax paper.

That is ``setting.eps2`` and the other constants, ``run.nice`` and ``run.F``, the readings, and Mormax as the
default agent. Its witnesses are against the statements of that time. This is the only module of the harness
that imports a paper.
"""

from dataclasses import replace
from functools import cache
from importlib.util import find_spec

from verify.claims.built_in import built_in_paper
from verify.claims.claim import Claim
from verify.claims.paper import Paper

DEFAULT_PAPER = "mormax"
RELEASED_PAPERS = ("mormax", "rivals")  # a witness that names no paper may be against a claim of either
COMPARED_AGENTS = ("mormax", "rmax", "delayed-q", "e3")


def default_paper() -> Paper:
    """The paper of a run, a comparison or an online agent that names none."""
    return built_in_paper(DEFAULT_PAPER)


@cache
def undeclared_paper() -> Paper:
    """The paper of a file that declares none. It has Mormax's rules, worded without its symbols."""
    paper = default_paper()
    (sensible,) = paper.premises.values()
    corner = replace(paper.regimes["corner"], title="a tiny γ", meaning="γ is below about ε/(15·Vmax)")
    premises = {"constants that make sense: ε < Vmax, and a γ that is not too near 0": sensible}
    return Paper(
        "",
        agent=paper.agent,
        agents=paper.agents,
        constants=paper.constants,
        symbols=paper.symbols,
        premises=premises,
        regimes={"corner": corner},
        readings=paper.readings,
        instruments=paper.instruments,
    )


def as_first_stated(claim: Claim) -> Claim | None:
    """The statement that a built-in claim had in the first release, if it has changed since."""
    from lemmas.mormax._first_release import CLAIMS

    return next((old for old in CLAIMS if claim.built_in and old.id == claim.id), None)


def as_first_released(paper: Paper) -> Paper:
    """The paper of a witness that names none. Instruments are part of what its seeds mean."""
    old = undeclared_paper()
    return replace(
        paper,
        agent=paper.agent or old.agent,
        constants={**old.constants, **paper.constants},
        symbols={**old.symbols, **paper.symbols},
        readings={**old.readings, **paper.readings},
        instruments=list(dict.fromkeys([*old.instruments, *paper.instruments])),
        premises=old.premises,
        regimes=old.regimes,
    )


def present_name(module: str) -> str:
    """``--claims lemmas`` selects Mormax's claims, and ``--claims lemmas.eq_1`` those of one of its files."""
    package, _, file = module.partition(".")
    if package != "lemmas" or "." in file:
        return module
    if not file:
        return "lemmas.mormax"
    moved = "lemmas.mormax.repairs.fresh" if file == "mormax_fresh" else f"lemmas.mormax.{file}"
    return moved if not find_spec(module) and find_spec(moved) else module
