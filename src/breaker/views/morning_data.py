"""The last 24 hours of all projects: each session, and what waits for the person."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from breaker.audit import glance, incidents
from breaker.audit.glance import Activity
from breaker.audit.lookup import short_ids
from breaker.audit.places import Place, every_project
from breaker.audit.sessions import Known, known_sessions
from breaker.audit.transcribed import Progress
from breaker.errors import BreakerError
from breaker.model.config import Config
from breaker.model.events import Incident
from breaker.spend.summary import Summary
from breaker.store import limits, pause
from breaker.views.audits.sessions import places_of
from breaker.views.watching import session, status
from breaker.views.watching.session import Circuit, State

DAY = 86400


@dataclass(kw_only=True)
class Recent:
    summary: Summary
    name: str
    """Its short id."""
    place: Place
    project: Path | None
    transcripts: list[str]
    usd: float
    """Of the last 24 hours."""
    activity: Activity | None = None
    """None unless breaker sees it running."""
    circuit: Circuit | None = None
    halt: Incident | None = None
    trouble: str = ""
    """Why its journal cannot be read."""

    @property
    def is_halted(self) -> bool:
        return self.circuit is not None and self.circuit.state is State.HALTED

    @property
    def needs_person(self) -> bool:
        return self.is_halted or self.activity is Activity.ASKING or bool(self.trouble)

    def logged_halt(self) -> incidents.Logged | None:
        """A journal holds no text, so what failed is in the incident log."""
        with suppress(BreakerError, OSError):
            return (
                incidents.last_halt(self.project, self.summary.session)
                if self.project and self.halt
                else None
            )
        return None


@dataclass(kw_only=True)
class Night:
    current: Path
    """The project in which the person is."""
    config: Config
    now: float
    sessions: list[Recent]
    """The one active last first."""
    has_history: bool
    is_installed: bool
    """breaker has watched some session."""
    faults: dict[Path, list[str]] = field(default_factory=dict)
    """By project: what keeps the brake from being as the person thinks."""


def gather(current: Path, now: float, progress: Progress = lambda done, total: None) -> Night:
    every, limits_of = known_sessions(current, everywhere=True, progress=progress), cache(limits.load)
    chosen = [known for known in reversed(every) if known.summary.ended >= now - DAY]
    names = short_ids(known.summary.session for known in every)
    sessions = []
    for known, place in zip(chosen, places_of(chosen), strict=True):
        summary = known.summary
        usd = summary.usd_since(now - DAY)
        sessions.append(
            Recent(
                summary=summary,
                name=names[summary.session],
                place=place,
                project=known.project,
                transcripts=list(known.transcripts),
                usd=usd,
            )
        )
        if known.project:
            _add_state(sessions[-1], known, limits_of(known.project).config, now)
    used = {known.project for known in chosen}
    faults = {
        project: _faults(project, limits_of(project), now, project in used or project == current)
        for project in every_project(current)
    }
    return Night(
        current=current,
        config=limits_of(current).config,
        now=now,
        sessions=sessions,
        has_history=bool(every),
        is_installed=any(known.summary.watched for known in every),
        faults={project: found for project, found in faults.items() if found},
    )


def _add_state(recent: Recent, known: Known, config: Config, now: float) -> None:
    try:
        if known.journal and (seen := glance.glance(known.journal, config)):
            recent.activity = seen.activity if seen.is_running(now) else None
            recent.circuit, recent.halt = session.circuit_of(seen, config, now), seen.state.halt
    except (BreakerError, OSError) as error:
        recent.trouble = str(error)


def _faults(project: Path, in_force: limits.Limits, now: float, in_use: bool) -> list[str]:
    found = []
    with suppress(BreakerError, OSError):  # `in_force.notes` tell of a store that cannot be used
        if any(now - at < DAY for at in status.errors(project, now).values()):
            found.append("a hook failed, and let its call through")
        if in_use and pause.EVERY_SESSION in pause.active(project, now):
            found.append("breaker is paused")
    if in_use and in_force.notes:
        found.append("some of its config is not in force")
    return found
