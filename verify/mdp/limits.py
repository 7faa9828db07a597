"""How large an MDP may be. Every source checks its sizes here before it allocates."""

from verify.base.errors import InputError

MAX_STATES = 200_000
MAX_ACTIONS = 10_000
MAX_EDGES = 10_000_000
MAX_BYTES = 2**30  # of a file, and of an archive's arrays once unpacked
MAX_REWARD = 1e100  # in absolute value, so that squares of values stay finite
ROW_TOLERANCE = 1e-4  # how far from 1 a row's probabilities may sum


def check_bytes(count: int) -> None:
    if count > MAX_BYTES:
        raise InputError(f"too large: {count:,} bytes is past the limit of {MAX_BYTES:,}")


def check_size(*, states: int = 1, actions: int = 1, edges: int = 1) -> None:
    """Refuse sizes past the limits. Every pair has an edge, so pairs count against that limit too."""
    for what, count, limit in [
        ("states", states, MAX_STATES),
        ("actions in a state", actions, MAX_ACTIONS),
        ("state-action pairs", states * actions, MAX_EDGES),
        ("edges", edges, MAX_EDGES),
    ]:
        if count > limit:
            raise InputError(f"too many {what}: {count:,} is past the limit of {limit:,}")
