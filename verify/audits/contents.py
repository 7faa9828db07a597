"""What a paper calls its claims, and the order in which it makes them."""

from collections.abc import Sequence

from verify.claims.claim import Claim


def name_of(claim: Claim, claims: Sequence[Claim]) -> str:
    """As the paper's ``contents`` has it; or else its source, if that is its alone; or else its id."""
    contents, (head, _, variant) = claim.paper.contents, claim.id.rpartition(".")
    if claim.id in contents:
        return contents[claim.id]
    if claim.source and sum(other.source == claim.source for other in claims) == 1:
        return claim.source
    original = next(
        (name_of(other, claims) for other in claims if other.id == head), contents.get(head, head)
    )
    return claim.id if original == head else f"{original}, {variant}"


def in_papers_order(claims: Sequence[Claim]) -> list[Claim]:
    """That of its ``contents``, and then that of its files. Each ``ID.variant`` follows its ID."""
    by_id = {claim.id: claim for claim in claims}

    def key(claim: Claim) -> tuple[bool, int, str, int, bool]:
        head = by_id.get(claim.id.rpartition(".")[0], claim)
        ids, code = list(head.paper.contents), getattr(head.check, "__code__", None)
        place = ids.index(head.id) if head.id in ids else len(ids)
        return (
            head.ours,
            place,
            code.co_filename if code else "",
            code.co_firstlineno if code else 0,
            head is not claim,
        )

    return sorted(claims, key=key)
