"""From the text that names an MDP to the MDP."""

import math
import os
import re
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from verify.base.errors import InputError
from verify.mdp.build import Episodes, Start, check_episodes, start_law
from verify.mdp.core import MDP
from verify.mdp.families import FAMILIES, from_family
from verify.mdp.io.edge_list import read_csv
from verify.mdp.io.gym import make_gym
from verify.mdp.limits import check_bytes

FILE = re.compile(r"(.*\.(?:csv|tsv|npz))(?::([^/\\]*))?", re.IGNORECASE | re.DOTALL)


def load_mdp(
    spec: str | os.PathLike[str], *, start: Start | None = None, episodes: Episodes = "restart"
) -> MDP:
    """Load a family, a ``.csv`` or ``.npz`` file, or a Gymnasium environment. Options follow a colon.

    For example ``riverswim:n=12``, ``forest.npz:layout=quantecon`` or ``gym:Taxi-v4:is_rainy=true``.
    """
    spec = os.fspath(spec)
    check_episodes(episodes)
    if file := FILE.fullmatch(spec):
        try:
            return _read(Path(file[1]), parse_options(file[2] or ""), start, episodes)
        except (InputError, OSError) as error:
            raise InputError(f"{file[1]}: {getattr(error, 'strerror', None) or error}") from None
    head, _, rest = spec.partition(":")
    if head == "gym":
        env_id, _, options = rest.partition(":")
        return replace(make_gym(env_id, parse_options(options), start=start, episodes=episodes), name=spec)
    if head not in FAMILIES:
        hint = "".join(f" (did you mean {name}?)" for name in get_close_matches(head.lower(), FAMILIES, 1))
        raise InputError(
            f"unknown MDP {spec!r}{hint}: name a .csv or .npz file, gym:ID, or one of {', '.join(FAMILIES)}"
        )
    mdp = from_family(head, parse_options(rest), name=spec)
    return mdp if start is None else replace(mdp, start=start_law(mdp.states, start))


def _read(path: Path, options: dict[str, object], start: Start | None, episodes: Episodes) -> MDP:
    if not path.is_file():
        raise InputError("this is a directory" if path.is_dir() else "there is no such file")
    if path.stat().st_size == 0:
        raise InputError("the file is empty")
    check_bytes(path.stat().st_size)
    archive = path.suffix.lower() == ".npz"
    for key in options:
        if not (archive and key == "layout"):
            raise InputError(f"unknown key {key!r}: this file takes {'layout' if archive else 'no keys'}")
    if not archive:
        return read_csv(path, start=start, episodes=episodes)
    from verify.mdp.io.npz import read_npz  # SciPy's sparse arrays are slow to import

    return read_npz(path, layout=str(options["layout"]) if options else None, start=start, episodes=episodes)


def parse_options(text: str) -> dict[str, object]:
    options: dict[str, object] = {}
    for item in filter(str.strip, text.split(",")):
        key, equals, value = map(str.strip, item.partition("="))
        if not equals:
            raise InputError(f"expected key=value, not {item!r}")
        if key in options:
            raise InputError(f"the key {key!r} is given twice")
        options[key] = _value(value)
    return options


def _value(text: str) -> object:
    """A truth value, a whole number, a finite number such as 1e-6 or 1/3, or else the text itself."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    top, slash, bottom = text.partition("/")
    try:
        number = float(top) / float(bottom) if slash else float(top)
    except (ValueError, ZeroDivisionError):
        return text
    if not math.isfinite(number):
        return text
    return int(text) if text.removeprefix("-").isdecimal() else number
