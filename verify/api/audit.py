"""Audit claims, and write the results."""

import time
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any, Unpack

from verify.agents.load import AgentSpec
from verify.agents.setting import Parameters, check_names
from verify.api.result import Audit
from verify.audits import assembly, selection
from verify.audits.causes import causes
from verify.audits.evidence import gather
from verify.audits.forecast import forecast
from verify.audits.loading import ClaimSource
from verify.audits.plan import PROFILES, user_groups
from verify.audits.records import NamedMDP, Report
from verify.base.console import note
from verify.base.errors import InputError
from verify.base.files import FORMAT
from verify.base.options import between, whole
from verify.base.watchdog import watchdog
from verify.claims.paper import Paper
from verify.domains.mdps.scenario import MDPScenario
from verify.engines.base import STEP_LIMIT
from verify.mdp.core import MDP
from verify.mdp.episodic import LONGEST_HORIZON, notes_of, usual_episodes
from verify.mdp.load import load_mdp
from verify.parallel.workers import Workers
from verify.report.folder import check_folder


def audit(
    *mdps: MDP | str | Path,
    claims: ClaimSource | Sequence[ClaimSource] | None = None,
    only: Sequence[str] = (),
    agent: AgentSpec | None = None,
    profile: str = "quick",
    seed: int = 0,
    steps: int | None = None,
    engine: str | None = None,
    out: str | Path | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    progress: bool = False,
    paper: str | Paper | None = None,
    search_only: bool = False,
    effort: float = 1,
    horizon: int | None = None,
    **parameters: Unpack[Parameters],
) -> Audit:
    """Try a paper's claims on the MDPs given, or else on the families and in a search.

    With ``out`` the results are written there, and so is finished work, from which the same call resumes.
    """
    began = time.monotonic()
    if profile not in PROFILES:
        raise InputError(f"profile must be {' or '.join(PROFILES)}, not {profile!r}")
    if search_only and mdps:
        raise InputError("--search-only tries no MDP but the search's own: name none")
    effort = float(between("effort", effort, Fraction(1), below=10**6))
    check_names(parameters)
    with watchdog():
        loaded = selection.all_claims(claims, paper)
    is_own = bool(claims) or isinstance(paper, Paper)
    chosen = selection.choose(loaded, [only] if isinstance(only, str) else only, agent, named=is_own)
    horizon = whole("horizon", horizon, LONGEST_HORIZON)
    ends = usual_episodes(horizon)
    named = selection.distinct(
        [mdp if isinstance(mdp, MDP) else load_mdp(mdp, episodes=ends) for mdp in mdps]
    )
    if (named or search_only) and not only:
        chosen = [claim for claim in chosen if not claim.only_examples] or chosen
    given: Any = {key: value for key, value in parameters.items() if value is not None and value is not False}
    steps, seed = whole("steps", steps, STEP_LIMIT), whole("seed", seed, 10**38, 0) or 0
    base = MDPScenario(parameters=given, steps=steps, horizon=horizon, engine=engine, seed=seed)
    with watchdog():
        selection.check_parameters(chosen, named, base)
    if out:
        check_folder(Path(out), chosen)
    if out and any(fault.figure for fault in chosen[0].paper.faults):
        from verify.api.leads import check_figures  # Matplotlib is slow to load.

        check_figures(chosen[0].paper)
    workers = Workers(jobs, scheduler, Path(out, "saved") if out else None, progress, isolates=True)

    plan = PROFILES[profile]
    plan = replace(plan, search=effort * plan.search, size=int(max(1, effort) * plan.size))
    for group in user_groups(chosen, named, base, plan) if progress else ():
        if cost := forecast(group, plan):
            note(cost)
    found = gather(chosen, named, base, plan, workers, search_only)
    witnesses, budget = assembly.name_witnesses(found), assembly.error_budget(chosen, found)
    entries = assembly.entries(chosen, found, budget)
    report = Report(
        format=FORMAT,
        kind="audit",
        paper=assembly.about(chosen[0].paper),
        profile=profile,
        effort=effort,
        search_only=search_only,
        seed=seed,
        parameters={key: x if isinstance(x, int | str) else float(x) for key, x in given.items()}
        | ({"horizon": horizon} if horizon else {}),
        steps=steps,
        engine=engine,
        mdps=[NamedMDP(mdp.name, mdp.N, mdp.K, notes_of(mdp, bool(horizon or mdp.earlier))) for mdp in named],
        replay_options=_replay_options(claims, agent),
        readings=assembly.readings(loaded, given.get("reading")),
        regimes=assembly.regimes(chosen),
        error_budget=budget,
        versions=assembly.versions(),
        faults=causes(chosen, entries, witnesses),
        claims=entries,
        timings={"seconds": round(time.monotonic() - began, 1)},
    )
    result = Audit(report, witnesses, chosen[0].paper)
    if out:
        result.save(out, workers=replace(workers, saved=None, scheduler=None, isolates=False))
    return result


def _replay_options(claims: Any, agent: Any) -> list[str]:
    """What ``mormax replay`` must be told, since a witness names no code."""
    sources = claims if isinstance(claims, list | tuple) else [claims]
    options = [word for s in sources if isinstance(s, str | Path) for word in ("--claims", str(s))]
    return [*options, "--agent", agent] if isinstance(agent, str) else options
