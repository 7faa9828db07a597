"""Save a run and load it again, as gzipped JSON. Loading needs no agent and runs no code from the file.

Each belief is stored as what differs from the one before it, and a long stretch as the trace packs it.
"""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterator
from dataclasses import fields
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from verify.agents.model import Model
from verify.agents.samples import Batch
from verify.agents.setting import NUMBERS, Setting
from verify.arithmetic.numbers import Ball, middle
from verify.base.errors import InputError
from verify.base.files import FORMAT
from verify.base.numbers import Array, Operand
from verify.base.ownership import require_replaceable, write_owned
from verify.claims.built_in import built_in_paper, paper_modules
from verify.claims.formats import upgraded
from verify.claims.paper import Paper, Reading
from verify.engines.scripted import read_counts, read_indices, stretch_from_json
from verify.mdp.io.encoding import from_json, to_json
from verify.runs.traced.coherence import check_coherence
from verify.runs.traced.packed import Packed, packed, unpacked_json
from verify.runs.traced.run import Run
from verify.runs.traced.shelf import Shelf
from verify.runs.traced.trace import Belief, Record, Trace, Update, Watched

MAX_BYTES = 2**32  # once unpacked


def save_run(run: Run, path: str | Path) -> None:
    require_replaceable([Path(path)])
    if run.trace.shelved > MAX_BYTES / 4:  # As text it takes up to four times the room.
        raise InputError(
            f"cannot write {path}: a trace of {run.trace.shelved / 1e9:.1f} GB is too large to save. "
            f"The seed {run.seed} draws the same run again"
        )
    try:
        write_owned(Path(path).parent, {Path(path).name: _compressed(_document(run), path)})
    except MemoryError:
        raise InputError(f"cannot write {path}: there is not enough memory") from None


def _compressed(document: dict[str, Any], path: str | Path) -> bytes:
    with gzip.GzipFile(fileobj=(content := BytesIO()), mode="wb", compresslevel=1, mtime=0) as file:
        for piece in _text(document | {"sha256": _checksum(document)}):
            file.write(piece.encode())
            if file.tell() > MAX_BYTES:
                raise InputError(f"cannot write {path}: it would unpack to more than {MAX_BYTES:,} bytes")
    return content.getvalue()


def _document(run: Run) -> dict[str, Any]:
    trace, number = run.trace, {belief: i for i, belief in enumerate(run.beliefs)}

    def batch(batch: Batch | None) -> Any:
        return batch and [batch.succ, batch.counts, batch.reward]

    def watched(w: Watched) -> Any:
        return [w.t, w.x, w.a, batch(w.batch), number[w.belief]]

    def record(r: Record) -> dict[str, Any]:
        update = r.update and [r.update.x, r.update.a, batch(r.update.batch), r.update.accepted]
        return (r.stretch.to_json() if isinstance(r.stretch, Packed) else vars(r.stretch)) | {
            "near": r.near,
            "after": number[r.after],
            "update": update,
            "watched": list(map(watched, r.watched)),
        }

    setting = {f.name: getattr(run.setting, f.name) for f in fields(Setting) if f.name != "paper"}
    document = {"format": FORMAT, "kind": "trace", "mdp": to_json(run.mdp), "setting": setting}
    document["paper"] = run.setting.paper.name
    document |= {name: getattr(run, name) for name in ("agent", "engine", "seed", "fixed_length")}
    document |= {
        name: getattr(trace, name) for name in ("start", "margin", "forever", "stopped", "departure")
    }
    document["beliefs"] = list(map(_changes, [None, *run.beliefs], run.beliefs))
    document |= {"records": list(map(record, trace.records)), "unfilled": list(map(watched, trace.unfilled))}
    return document


def load_run(path: str | Path, *, paper: Paper | None = None) -> Run:
    """A run that ``Run.save`` wrote. It has the instruments of a paper of your own only if you name that."""
    try:
        document = upgraded(stored := json.loads(_read(path)), "trace")
        if stored.pop("sha256") != _checksum(stored):
            raise InputError("it has been changed since it was saved")
        check_coherence(run := _run(document, _paper(document, paper)))
        return run
    except (OSError, InputError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    except (
        EOFError,
        zlib.error,
        AttributeError,
        LookupError,
        TypeError,
        ValueError,
        ArithmeticError,
        RecursionError,
    ) as error:
        raise InputError(f"{path} is damaged ({type(error).__name__}: {error})") from None


def _read(path: str | Path) -> str:
    with gzip.open(path) as file:
        text = file.read(MAX_BYTES + 1)
    if len(text) > MAX_BYTES:
        raise InputError(f"it unpacks to more than {MAX_BYTES:,} bytes")
    return text.decode()


def _changes(old: Belief | None, new: Belief) -> dict[str, Any]:
    changes: dict[str, Any] = {"t": new.t}
    for name in ("Q", "policy", "known"):
        now = getattr(new, name).ravel()
        where = np.flatnonzero(now != getattr(old, name).ravel()) if old else np.arange(now.size)
        changes[name] = [where, now[where]]
    P, R = new.model.P, new.model.R
    differ = (P.distance(old.model.P) > 0) | (old.model.R != R) if old else np.ones(R.shape)
    rows = np.argwhere(differ).tolist()
    changes["model"] = [  # A view of a row would keep the whole model in memory.
        [x, a, P.succ[P.span(x, a)].copy(), P.prob[P.span(x, a)].copy(), R[x, a]] for x, a in rows
    ]
    return changes


def _paper(data: dict[str, Any], given: Paper | None) -> Paper:
    name = data["paper"]
    if given and given.name != name:
        raise InputError(f"it is a run of the paper {name!r}, not {given.name!r}")
    if given or name in paper_modules():
        return given or built_in_paper(name)
    reading = data["setting"]["reading"]
    return Paper(name, name=name, readings={reading: Reading("", "")} if reading else {})


def _run(data: dict[str, Any], paper: Paper) -> Run:
    mdp = from_json(data["mdp"])
    dtype, read = mdp.reward.dtype, _fraction if data["mdp"]["exact"] else float
    setting = Setting(
        **data["setting"] | {name: read(data["setting"][name]) for name in NUMBERS}, paper=paper
    )

    def numbers(values: list[Any]) -> Array:
        return np.array(list(map(read, values)), dtype=dtype)

    def batch(item: Any) -> Any:
        return (
            None if item is None else Batch(read_indices(item[0], mdp.N), read_counts(item[1]), read(item[2]))
        )

    def watched(item: Any) -> Watched:
        return Watched(item[0], item[1], item[2], batch(item[3]), beliefs[item[4]])

    beliefs: list[Belief] = []
    model, arrays = (
        Model.self_loops(mdp.N, mdp.K, setting.vmax),
        {"Q": mdp.R, "policy": mdp.R, "known": mdp.R > 0},
    )
    for changes in data["beliefs"]:
        for name, (where, values) in ((name, changes[name]) for name in arrays):
            if where:
                arrays[name] = arrays[name].copy()
                arrays[name].flat[read_indices(where)] = values if name == "known" else numbers(values)
        for x, a, succ, prob, reward in changes["model"]:
            if not 0 < len(succ) == len(prob):
                raise ValueError("a row of the model is malformed")
            x, a = read_indices([x, a])
            row: Any = SimpleNamespace(
                succ=read_indices(succ, mdp.N), prob=numbers(prob), reward=read(reward)
            )
            model = model.with_row(x, a, row)  # Large models share their rows, as they did in the run.
        beliefs.append(Belief(changes["t"], model=model, **arrays))

    records: list[Record] = []
    shelf = Shelf()
    t, x, belief = 0, int(*read_indices([data["start"]], mdp.N)), beliefs[0]
    for item in data["records"]:
        stretch = unpacked_json(item, len(mdp.reward)) if "taken" in item else stretch_from_json(item)
        after, u = beliefs[item["after"]], item["update"]
        steps, near = int(stretch.counts.sum()), read_indices(item["near"], mdp.R.size)
        if stretch.edges.max() >= len(mdp.reward):
            raise ValueError("an index is out of range")
        update = None if u is None else Update(t + steps, u[0], u[1], batch(u[2]), u[3], after)
        kept = tuple(map(watched, item["watched"]))
        records.append(Record(t, steps, x, packed(stretch, shelf), belief, near, after, update, kept))
        t, x, belief = t + steps, int(mdp.P.succ[stretch.last]), after
    forever = None if data["forever"] is None else read_indices(data["forever"], mdp.N)
    unfilled = tuple(map(watched, data["unfilled"]))
    trace = Trace(
        data["start"],
        beliefs[0],
        tuple(records),
        data["margin"],
        forever,
        unfilled,
        data["stopped"],
        data["departure"],
        shelf.size,
    )
    return Run(mdp, setting, trace, data["agent"], data["engine"], data["seed"], data["fixed_length"])


def _checksum(document: dict[str, Any]) -> str:
    digest = hashlib.sha256()
    for piece in _text(document, sort_keys=True):
        digest.update(piece.encode())
    return digest.hexdigest()


def _text(document: dict[str, Any], sort_keys: bool = False) -> Iterator[str]:
    """What ``json.dumps`` gives, a record or a belief at a time, so that it is never held whole."""
    encode = json.JSONEncoder(default=_plain, sort_keys=sort_keys).encode
    for i, key in enumerate(sorted(document) if sort_keys else document):
        yield (", " if i else "{") + f"{encode(key)}: "
        if isinstance(value := document[key], list):
            yield "["
            yield from (", " * bool(j) + encode(item) for j, item in enumerate(value))
            yield "]"
        else:
            yield encode(value)
    yield "}"


def _plain(value: Any) -> Any:
    """Fractions are written in hexadecimal, which has no limit on its digits. A ball leaves its centre."""
    if not isinstance(value, Fraction | Ball):
        return value.tolist()
    return "{:x}/{:x}".format(*middle(value).as_integer_ratio())


def _fraction(text: Any) -> Operand:
    return (
        Fraction(text) if type(text) is int else Fraction(*(int(part, 16) for part in str.split(text, "/")))
    )
