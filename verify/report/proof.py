"""An audit's claims as a proof: what rests on what, and how each argument stands."""

from collections.abc import Iterable
from typing import NamedTuple

from verify.audits.records import FALLEN, Entry, Part, Report
from verify.base.text import listed
from verify.report.wording import MARKS, USUAL, known, shows, source


class Argument(NamedTuple):
    status: str  # "cut", "unchecked", "intact", or "none" if it rests on no other claim
    text: str


class Proof:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.claims: dict[str, Entry] = {claim.id: claim for claim in report.claims}
        self.papers = [claim for claim in self.claims.values() if not claim.ours]
        self.ours = [claim for claim in self.claims.values() if claim.ours]
        self.has_mdps = any(claim.domain != "plain" for claim in report.claims)
        self.has_runs = any(known(claim.parts) for claim in report.claims)
        self.repairs = {claim.repair: claim for claim in self.claims.values() if claim.repair}

    def users(self, claim: Entry) -> list[Entry]:
        """The claims that rest directly on this one. Ours are no part of the paper's proof."""
        return [c for c in (self.ours if claim.ours else self.papers) if claim.id in c.rests_on]

    def beneath(self, claim: Entry) -> list[str]:
        """The ids of all that it rests on, however indirectly, audited or not."""
        ids = list(claim.rests_on)
        for id in ids:
            ids += [use for use in (self.claims[id].rests_on if id in self.claims else ()) if use not in ids]
        return ids

    def reading_order(self) -> list[Entry]:
        """The paper's claims and then ours, worst and most dependent first, each followed by its repair."""
        heads = [claim for claim in self.claims.values() if claim.id not in self.repairs]
        worst_first = list(MARKS)
        heads.sort(key=lambda c: (c.ours, worst_first.index(c.outcome), -len(self.beneath(c))))
        order = []
        for claim in heads:
            order.append(claim)
            while repair := order[-1].repair:
                order.append(self.claims[repair])
        return order

    def step(self, claim: Entry, use: str) -> str:
        """How one use stands: cut, special (cut in such regimes only), weakened below, repaired or plain."""
        used = self.claims[use]
        if cut := claim.uses[use]:
            return "cut" if USUAL & set(cut) else "special"
        if not used.has_fallen:
            return "weakened" if used.cut_by else "plain"
        return "weakened" if used.cut_by or self.claims[f"{use}.repaired"].cut_by else "repaired"

    def argument(self, claim: Entry) -> Argument:
        if claim.cut_in:
            groups: dict[str, list[str]] = {}
            for regime, refuted in claim.cut_in.items():
                groups.setdefault(listed(refuted), []).append(regime)
            cuts = [f"cut by {culprits}{self.within(where)}" for culprits, where in groups.items()]
            return Argument("cut", "; ".join(cuts))
        ids: dict[str, list[str]] = {}
        for id in self.beneath(claim):
            ids.setdefault(self.claims[id].outcome if id in self.claims else "not audited", []).append(id)
        if doubts := [f"{listed(ids[state])} ({state})" for state in ids if state not in ("held", *FALLEN)]:
            return Argument("unchecked", f"rests on {', and on '.join(doubts)}")
        if fallen := [id for state in FALLEN for id in ids.get(state, [])]:
            return Argument("intact", f"stands with our repair of {listed(fallen)}")
        if ids:
            return Argument("intact", "all that it rests on held")
        return Argument("none", "rests on no other claim")

    def repair(self, claim: Entry) -> str:
        """A sentence on whether a refuted claim's repair held, and whether the proof can use it."""
        cuts = {user.id: user.uses[claim.id] for user in self.users(claim)}
        cut = [id for id, where in cuts.items() if where]
        if not claim.repair:
            return f"No repair was audited, so this cuts {listed(cut)}." if cut else ""
        repair = self.claims[claim.repair]
        if repair.verdict != "held":
            so = f", so this cuts {listed(cut)}" if cut else ""
            return f"Our repair did not hold ({repair.outcome}){so}."
        clauses = ["Our repair held"]
        if whole := [id for id in cuts if id not in cut]:
            clauses += [f"and covers its use in {listed(whole)}"]
        if partly := [id for id in cut if id in repair.covers]:
            where = self.regimes(regime for id in partly for regime in cuts[id])
            clauses += [f"and covers its use in {listed(partly)} except with {where}"]
        if uncovered := [id for id in cut if id not in partly]:
            clauses += [f"but does not cover its use in {listed(uncovered)}"]
        if repair.cut_by:
            clauses += [f"though its own argument is cut by {listed(repair.cut_by)}"]
        return ", ".join(clauses) + "."

    def regimes(self, names: Iterable[str]) -> str:
        return listed((self.report.regimes[name].title for name in names), "or")

    def within(self, regimes: list[str]) -> str:
        """The words that confine a statement to some regimes, if there are any."""
        return "" if regimes == ["any"] else f" with {self.regimes(regimes)}"

    def regimes_met(self) -> list[str]:
        met = {part.regime for claim in self.claims.values() for part in claim.parts + claim.readings}
        return [regime for regime in self.report.regimes if regime in met]

    def way(self, parts: list[Part]) -> str:
        """Where the witnesses of one regime arose, and what they show. It follows the word "fails"."""
        regime, sources = parts[0].regime, ", ".join(map(source, parts))
        place = f"{self.within([regime])} ({sources})".lstrip()
        failed = [p for part in parts for p in part.points if p.state == "violated"]
        if failed and all(p.steered for p in failed):
            place += ", on a possible but unlikely path"
        return f"{place}: {shows(parts)}" if shows(parts) else place

    def reading(self, name: str) -> str:
        """The other reading, in words."""
        if name in self.report.readings:
            return self.report.readings[name].other
        rule = name.removeprefix("ties=")
        return "Ties are broken at random." if rule == "random" else f"Ties go to the {rule} action."


def changes(claim: Entry, other: Part) -> bool:
    """Whether another reading, which is tried on the claim's examples alone, gains or loses a refutation."""
    refuted = [p for p in claim.parts if p.regime == other.regime and p.verdict == "refuted"]
    if other.verdict == "refuted":
        return not refuted
    failed = {p.mdp for part in refuted for p in part.points if p.state == "violated"} - {None}
    return bool(failed) and (not other.points or any(p.mdp in failed for p in other.points))
