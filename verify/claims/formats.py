"""Read a stored witness or run in the present format. No other code knows what older formats held."""

from typing import Any

from verify.base.errors import InputError
from verify.base.files import FORMAT

Document = dict[str, Any]


def upgraded(document: Any, kind: str) -> Document:
    """The document in the present format. One of another kind, or from a later release, is refused."""
    if not isinstance(document, dict) or document.get("kind") != kind:
        raise InputError(f"this is not a {kind}")
    if document.get("format") == 1:
        document = {"witness": _witness, "trace": _trace}[kind](document) | {"format": 2}
    if document.get("format") != FORMAT:
        raise InputError(
            f"this {kind} has format {document.get('format')!r}; this release reads up to {FORMAT}"
        )
    return document


def _witness(old: Document) -> Document:
    """In format 1, a claim with no paper had Mormax's rules.

    Its earliest witnesses had no key for the paper, and were against the statements of that time. Their
    seeds depended on the number of runs, of which there were at most 4,096.
    """
    new = dict(old)
    if not old.get("paper"):
        new |= {"paper": None, "rules_of": "mormax"}
    if "paper" not in old:
        new["first_statements_of"] = ["mormax", "rivals"]
    if isinstance(evidence := old.get("evidence"), dict) and "runs" in evidence and "most" not in evidence:
        new["evidence"] = evidence | {"most": 4096, "stream": evidence["runs"]}
    return new


def _trace(old: Document) -> Document:
    """In format 1, a run with no paper was Mormax's. The earliest records kept one batch, as "check"."""
    records = [
        record if "watched" in record else record | {"watched": list(filter(None, [record["check"]]))}
        for record in old["records"]
    ]
    return old | {"paper": old.get("paper") or "mormax", "records": records}
