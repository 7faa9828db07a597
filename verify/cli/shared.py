"""What several commands do."""

from typing import TYPE_CHECKING, Any

from verify.base.console import note

if TYPE_CHECKING:
    from verify.claims.paper import Paper
    from verify.mdp.core import MDP


def print_json(document: dict[str, Any]) -> None:
    import json

    from verify.base.files import FORMAT, as_json

    print(json.dumps({"format": FORMAT} | as_json(document), indent=1, allow_nan=False))


def loaded(
    spec: str, start: str | None, episodes: Any, encoding: str | None, horizon: int | None = None
) -> "MDP":
    """Load an MDP, and say what was done to it."""
    from verify.mdp.episodic import notes_of, usual_episodes
    from verify.mdp.load import load_mdp

    mdp = load_mdp(spec, start=start, episodes=episodes or usual_episodes(horizon), encoding=encoding)
    for line in notes_of(mdp, horizon is not None):
        note(f"{mdp.name}: {line}")
    return mdp


def chosen_paper(name: str | None, claims: list[str] | None) -> "Paper":
    """The paper that --paper or --claims stands for."""
    from verify.audits.selection import all_claims
    from verify.claims.built_in import built_in_paper

    return all_claims(claims, name)[0].paper if claims else built_in_paper(name)
