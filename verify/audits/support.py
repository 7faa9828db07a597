"""Which arguments are cut. A false statement differs from a true one whose proof uses a false one."""

from collections.abc import Iterable, Mapping

from verify.audits.records import FALLEN, Entry
from verify.audits.verdicts import worst


def beneath(entry: Entry, by_id: Mapping[str, Entry]) -> list[str]:
    """The ids of all that it rests on, however indirectly, audited or not."""
    ids = list(entry.rests_on)
    for id in ids:
        ids += [use for use in (by_id[id].rests_on if id in by_id else ()) if use not in ids]
    return ids


def add_support(entries: list[Entry], known_regimes: Iterable[str]) -> None:
    """Give each entry its ``repair``, and the refuted claims that cut its argument, in all and by regime."""
    by_id = {entry.id: entry for entry in entries}
    met = {part.regime for entry in entries for part in entry.parts} - {"any"}
    regimes = [regime for regime in known_regimes if regime in met] or ["any"]

    def verdict(id: str, regime: str) -> str:
        parts = by_id[id].parts if id in by_id and by_id[id].status == "ok" else []
        return worst(part.verdict for part in parts if part.regime in (regime, "any"))

    def covered(id: str, use: str, regime: str) -> bool:
        repair = f"{use}.repaired"
        return verdict(repair, regime) == "held" and id in by_id[repair].covers

    def cut_by(id: str, regime: str) -> list[str]:
        cuts: list[str] = []
        for use in by_id[id].rests_on:
            if verdict(use, regime) in FALLEN:
                cuts += cut_by(f"{use}.repaired", regime) if covered(id, use, regime) else [use]
            cuts += cut_by(use, regime) if use in by_id else []
        return cuts

    for id, entry in by_id.items():
        cuts = {regime: set(cut_by(id, regime)) for regime in regimes}
        entry.repair = f"{id}.repaired" if f"{id}.repaired" in by_id else None
        entry.cut_by = [other for other in by_id if any(other in ids for ids in cuts.values())]
        entry.cut_in = {
            regime: [other for other in by_id if other in ids] for regime, ids in cuts.items() if ids
        }
        entry.uses = {
            use: [r for r in regimes if verdict(use, r) in FALLEN and not covered(id, use, r)]
            for use in entry.rests_on
        }
