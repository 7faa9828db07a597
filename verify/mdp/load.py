"""From the text that names an MDP to the MDP."""

import os
import re
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from verify.base.errors import InputError
from verify.mdp.build import Episodes, check_episodes
from verify.mdp.core import MDP
from verify.mdp.families import FAMILIES, from_family
from verify.mdp.io.edge_list import read_csv
from verify.mdp.io.gym import make_gym
from verify.mdp.limits import check_bytes
from verify.mdp.options import parse_options, written_options
from verify.mdp.start import Start, start_law

FILE = re.compile(r"(.*\.(?:csv|tsv|txt|npz))(?::([^/\\]*))?", re.IGNORECASE | re.DOTALL)
NPZ_OPTIONS = ("layout", "P", "R", "start", "s_indices", "a_indices")


def load_mdp(
    spec: str | os.PathLike[str],
    *,
    start: Start | None = None,
    episodes: Episodes = "restart",
    encoding: str | None = None,
) -> MDP:
    """Load a family, a ``.csv`` or ``.npz`` file, or a Gymnasium environment. Options follow a colon.

    For example ``riverswim:n=12``, ``forest.npz:layout=quantecon`` or ``gym:Taxi-v4:is_rainy=true``.
    ``encoding`` is that of a text file, by default UTF-8.
    """
    spec = os.fspath(spec)
    check_episodes(episodes)
    head, _, rest = spec.partition(":")
    if head == "gym":
        return replace(make_gym(rest, start=start, episodes=episodes), name=spec)
    if file := FILE.fullmatch(spec):
        try:
            return _read(Path(file[1]), written_options(file[2] or ""), start, episodes, encoding)
        except (InputError, OSError) as error:
            raise InputError(f"{file[1]}: {getattr(error, 'strerror', None) or error}") from None
    if head not in FAMILIES:
        hint = "".join(f" (did you mean {name}?)" for name in get_close_matches(head.lower(), FAMILIES, 1))
        raise InputError(
            f"unknown MDP {spec!r}{hint}: name a .csv or .npz file, gym:ID, or one of {', '.join(FAMILIES)}"
        )
    mdp = from_family(head, parse_options(rest), name=spec)
    return mdp if start is None else replace(mdp, start=start_law(mdp.states, start))


def _read(
    path: Path, options: dict[str, str], start: Start | None, episodes: Episodes, encoding: str | None
) -> MDP:
    if not path.is_file():
        raise InputError("this is a directory" if path.is_dir() else "there is no such file")
    if path.stat().st_size == 0:
        raise InputError("the file is empty")
    check_bytes(path.stat().st_size)
    archive = path.suffix.lower() == ".npz"
    allowed = NPZ_OPTIONS if archive else ("encoding",)
    for key in options:
        if key not in allowed:
            raise InputError(f"unknown key {key!r}: this file takes {', '.join(allowed)}")
    if not archive:
        return read_csv(path, encoding=options.get("encoding", encoding), start=start, episodes=episodes)
    from verify.mdp.io.npz import read_npz  # SciPy's sparse arrays are slow to import

    layout = options.pop("layout", None)
    return read_npz(path, layout=layout, keys=options, start=start, episodes=episodes)
