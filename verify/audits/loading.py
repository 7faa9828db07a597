"""Find the claims of files, folders and modules, and the paper to which each belongs."""

import pkgutil
import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from verify.base.errors import InputError
from verify.base.text import listed
from verify.base.user_code import load_module
from verify.claims.built_in import paper_modules, unambiguous
from verify.claims.claim import NO_PAPER, Claim
from verify.claims.paper import Paper
from verify.domains import DOMAINS

ClaimSource: TypeAlias = str | Path | ModuleType | Claim | Paper

NO_CLAIMS = ("studies", "figures")  # these parts of a paper's folder are imported only when they are run
TIE_RULES = {f"ties={rule}": {"ties": rule} for rule in ("last", "random")}


def load_claims(sources: ClaimSource | Sequence[ClaimSource], paper: Paper | None = None) -> list[Claim]:
    """Each claim comes after those that it rests on. It belongs to ``paper`` if it has none of its own."""
    found: dict[str, Claim] = {}
    given: Any = sources if isinstance(sources, list | tuple) else [sources]
    for source in given:
        if not (claims := list(_claims_in(source, paper))):
            name = f"the paper {source.name!r}" if isinstance(source, Paper) else source
            raise InputError(f"{name} holds no claim: decorate a function with @verify.claim")
        for new in claims:
            if found.setdefault(new.id, new).check is not new.check:
                raise InputError(f"two claims have the id {new.id!r}")
    for claim in found.values():
        _check_options(claim)
    if not any(isinstance(source, Claim) for source in given):
        _check_ids(found.values())
    return _in_order(found)


def built_in_claims(*papers: str) -> list[Claim]:
    return load_claims([import_module(paper_modules()[name]) for name in papers])


def first_statements(paper: str) -> list[Claim]:
    """Those of a built-in paper's claims that have changed, as they were first stated."""
    module = f"{paper_modules()[paper]}._first_statements"
    return list(_claims_in(module, None)) if find_spec(module) else []


def variants(paper: Paper) -> dict[str, dict[str, str]]:
    """What a claim's ``readings`` may name, and the parameters that each stands for."""
    return {name: {"reading": name} for name in paper.readings} | TIE_RULES


def home_of(paper: Paper) -> ModuleType | None:
    """The module whose variable ``paper`` this is. Of several, it is the package or else the first."""
    homes = [m for m in list(sys.modules.values()) if getattr(m, "__dict__", {}).get("paper") is paper]
    return min(homes, key=lambda m: (not hasattr(m, "__path__"), m.__name__ == "__main__"), default=None)


def figures_of(paper: Paper) -> ModuleType | None:
    """The ``figures`` in a paper's folder."""
    home = home_of(paper)
    has_one = home and hasattr(home, "__path__") and find_spec(f"{home.__name__}.figures")
    return load_module(f"{home.__name__}.figures") if home and has_one else None


def _claims_in(source: ClaimSource, given: Paper | None) -> Iterator[Claim]:
    claims = [source]
    if not isinstance(source, Claim):
        module = _module(source)
        given = _paper_near(vars(module)) or given
        claims = [value for part in _parts(module, deep=bool(given)) for value in vars(part).values()]
    for claim in claims:
        if isinstance(claim, Claim) and claim.paper is not NO_PAPER:
            yield claim
        elif isinstance(claim, Claim):
            own = _paper_near(getattr(claim.check, "__globals__", {}))
            yield replace(claim, paper=own or given or NO_PAPER)


def _module(source: str | Path | ModuleType | Paper) -> ModuleType:
    if isinstance(source, Paper):
        if not (home := home_of(source)):
            raise InputError(f"no module holds {source.name!r} as its variable `paper`: give claims= too")
        return home
    return source if isinstance(source, ModuleType) else load_module(unambiguous(str(source)))


def _parts(module: ModuleType, deep: bool) -> Iterator[ModuleType]:
    """A module and, if it is a package, its files. Only a declared paper is searched to any depth."""
    yield module
    for part in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if not (part.name[0] == "_" or (part.name in NO_CLAIMS if deep else part.ispkg)):
            yield from _parts(load_module(f"{module.__name__}.{part.name}"), deep)


def _paper_near(names: dict[str, Any]) -> Paper | None:
    """The variable ``paper`` of a module, or else of the nearest package around it."""
    if isinstance(paper := names.get("paper"), Paper):
        return paper
    package = sys.modules.get(str(names.get("__name__")).rpartition(".")[0])
    return _paper_near(vars(package)) if package else None


def _check_options(claim: Claim) -> None:
    if claim.domain not in DOMAINS:
        raise InputError(
            f"{claim.id}: domain must be {listed(map(repr, DOMAINS), 'or')}, not {claim.domain!r}"
        )
    for reading in set(claim.readings) - variants(claim.paper).keys():
        known = ", ".join(variants(claim.paper))
        raise InputError(f"{claim.id}: unknown reading {reading!r}; they are {known}{claim.paper.advice}")


def _check_ids(claims: Collection[Claim]) -> None:
    """A mistyped id would hide a cut in the proof. A user's claim may also name a built-in one."""
    ids = {claim.id for claim in claims}
    for user in (claim for claim in claims if not claim.built_in):
        for id in (id for id in (*user.rests_on, *user.covers) if id not in ids):
            if not any(claim.id == id for paper in paper_modules() for claim in built_in_claims(paper)):
                close = get_close_matches(id, ids - {user.id}, 1)
                hint = f"did you mean {close[0]}?" if close else "add its file with --claims"
                raise InputError(f"{user.id} names {id!r}, but no claim has that id: {hint}")


def _in_order(claims: dict[str, Claim]) -> list[Claim]:
    """By depth in the proof, with each ``ID.variant`` right after its ID and the auditor's claims last."""
    depth: dict[str, int] = {}
    try:
        for id in TopologicalSorter({id: c.rests_on for id, c in claims.items()}).static_order():
            depth[id] = 1 + max((depth[use] for use in claims[id].rests_on), default=0) if id in claims else 0
    except CycleError as error:
        raise InputError(f"the proof is circular: {' ← '.join(error.args[1])}") from None
    place = {id: i for i, id in enumerate(claims)}

    def key(c: Claim) -> tuple[bool, int, int, bool]:
        head = claims.get(c.id.rpartition(".")[0], c)
        return head.ours, depth[head.id], place[head.id], head is not c

    return sorted(claims.values(), key=key)
