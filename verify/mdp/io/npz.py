"""Read an MDP from the arrays in an ``.npz`` file. Nothing is unpickled, and sizes are checked first."""

import math
import zlib
from collections.abc import Mapping
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from numpy.lib import format as npy
from scipy import sparse

from verify.base.errors import InputError
from verify.base.numbers import Array
from verify.mdp.build import Episodes
from verify.mdp.core import MDP
from verify.mdp.io.arrays import from_arrays
from verify.mdp.limits import check_bytes, check_size
from verify.mdp.start import Start

CSR = ("P_data", "P_indices", "P_indptr", "P_shape")
KEYS = ("P", "Q", *CSR, "R", "layout", "s_indices", "a_indices", "start")
DAMAGE = BadZipFile, zlib.error, EOFError, ValueError, TypeError, RuntimeError, SyntaxError, TokenError


def read_npz(
    path: Path, *, layout: str | None, keys: Mapping[str, str], start: Start | None, episodes: Episodes
) -> MDP:
    """``keys`` gives the file's own names for its arrays, as in ``{"P": "T"}``."""
    try:
        arrays = _read_arrays(path, keys)
        stored = "".join(arrays["layout"].ravel()[:1].tolist()) if "layout" in arrays else None
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"this is not a readable .npz file ({error!s:.80})") from None
    if layout and stored and layout.lower() != stored.lower():
        raise InputError(f"the file's layout is {stored!r:.40}, not {layout!r}")
    return from_arrays(
        _transitions(arrays),
        arrays["R"],
        layout=stored or layout,
        s_indices=arrays.get("s_indices"),
        a_indices=arrays.get("a_indices"),
        name=path.name,
        start=_start(arrays["start"]) if start is None and "start" in arrays else start,
        episodes=episodes,
    )


def _read_arrays(path: Path, keys: Mapping[str, str]) -> dict[str, Array]:
    with ZipFile(path) as archive:
        members = _members(
            {member.filename.removesuffix(".npy"): member for member in archive.infolist()}, keys
        )
        check_bytes(sum(member.file_size for member in members.values()))
        for key, member in members.items():
            _check_header(archive, key, member)
        arrays = {}
        for key, member in members.items():
            with archive.open(member) as file:
                arrays[key] = npy.read_array(file, allow_pickle=False)
        return arrays


def _members(held: dict[str, ZipInfo], keys: Mapping[str, str]) -> dict[str, ZipInfo]:
    """The arrays that make the MDP, by our names for them."""
    taken = {*keys.values(), *(("Q", *CSR) if "P" in keys else ())}
    found = {key: held[key] for key in KEYS if key in held and key not in taken}
    for key, name in keys.items():
        if name not in held:
            raise InputError(f"{key}={name} names none of its arrays, which are {list(held)!r:.200}")
        found[key] = held[name]
    if "R" not in found or ("P" in found) + ("Q" in found) + all(key in found for key in CSR) != 1:
        raise InputError(
            f"it must hold R and one of P, Q or {' + '.join(CSR)}, but it holds {list(held)!r:.200}: "
            "say which is which, as in FILE.npz:P=NAME,R=NAME"
        )
    return found


def _check_header(archive: ZipFile, key: str, member: ZipInfo) -> None:
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack without bound
        raise InputError(f"{key} is not compressed as numpy.savez_compressed does it")
    with archive.open(member) as file:
        first = npy.read_magic(file) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(file)
    if dtype.hasobject:
        raise InputError(
            f"{key} holds Python objects, and reading those could run code: "
            f"save plain arrays, and a sparse P as {', '.join(CSR)}"
        )
    if dtype.kind not in ("U" if key == "layout" else "biuf") or not dtype.itemsize:
        raise InputError(f"{key} must hold {'text' if key == 'layout' else 'real numbers'}, not {dtype}")
    if key in ("P", "Q", "R") and len(shape) > 1:
        check_size(states=shape[-1], edges=math.prod(shape[:-1]))
    else:
        check_size(edges=math.prod(shape) - 1)  # P_indptr has one entry more than there are rows
    check_bytes(math.prod(shape) * dtype.itemsize)
    if math.prod(shape) * dtype.itemsize > member.file_size:
        raise InputError(f"{key} is shorter than its shape {shape} needs")


def _transitions(arrays: dict[str, Array]) -> Any:
    if "P" in arrays or "Q" in arrays:
        return arrays.get("P", arrays.get("Q"))
    data, indices, indptr, shape = (arrays[key] for key in CSR)
    if shape.shape != (2,) or any(part.dtype.kind not in "iu" for part in (indices, indptr, shape)):
        raise InputError("P_indices, P_indptr and the two entries of P_shape must be whole numbers")
    check_size(states=int(shape[1]), edges=int(shape[0]))
    try:
        P = sparse.csr_array((data.astype(float), indices, indptr), shape=tuple(shape.tolist()))
        P.check_format(full_check=True)
        if (np.diff(P.indptr) < 0).any():  # which SciPy lets pass when there are no entries
            raise ValueError("indptr must not decrease")
    except ValueError as error:
        raise InputError(f"P is not a valid CSR matrix ({error})") from None
    return P


def _start(start: Array) -> Start:
    """A state, or a probability for each state."""
    if start.ndim > 1 and start.size not in start.shape:
        raise InputError(f"start must be a state or a vector of probabilities, not of shape {start.shape}")
    check_size(states=start.size)
    return dict(enumerate(start.ravel().tolist())) if start.ndim else f"{start.item():.15g}"
