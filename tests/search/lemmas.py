"""A quick way to audit one claim by the search alone."""

import verify


def searched(check, *, effort=0.2, parameters=None, **options):
    """The claim's entry, with its witnesses as they replay."""
    claim = verify.claim("c", **options)(check)
    result = verify.audit(claims=claim, search_only=True, effort=effort, **parameters or {})
    replays = [verify.replay(witness, claims=claim) for witness in result.witnesses.values()]
    assert all(replay.confirmed for replay in replays)
    return result["c"] | {
        "found": list(result.witnesses.values()),
        "texts": [replay.text for replay in replays],
    }


def plain(check, **options):
    return searched(check, domain="plain", **options)
