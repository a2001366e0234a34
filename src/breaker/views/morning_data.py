"""The last 24 hours of all projects: each session, and what waits for the person."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path

from breaker.audit import glance, incidents
from breaker.audit.glance import Activity
from breaker.audit.lookup import short_ids
from breaker.audit.places import Place, every_project
from breaker.audit.sessions import Known, known_sessions
from breaker.audit.transcribed import Progress
from breaker.errors import BreakerError
from breaker.harnesses.transcripts import usual_files
from breaker.model.config import Config
from breaker.model.events import Incident
from breaker.model.incidents import Scope
from breaker.spend.summary import Summary
from breaker.store import journal, limits, pause, runs
from breaker.store.roster import DAY
from breaker.views.audits.sessions import places_of
from breaker.views.watching import session, status
from breaker.views.watching.session import Circuit, State

_OVERLAP_SECONDS = 15
"""A session's last hook may run after the next one has begun."""
_LATEST = 50
"""Beyond so many sessions, only those that were halted have their state read."""


@dataclass(kw_only=True)
class Recent:
    known: Known
    name: str
    """Its short id."""
    place: Place
    usd: float
    """Of the last 24 hours."""
    activity: Activity | None = None
    """None unless breaker sees it running."""
    circuit: Circuit | None = None
    halt: Incident | None = None
    """The one that it has not gone on from. It may no longer hold."""
    earlier: list[Recent] = field(default_factory=list)
    """The sessions that it took over from: earlier rounds, or runs of the same prompt."""
    trouble: str = ""
    """Why its journal cannot be read."""

    @property
    def summary(self) -> Summary:
        return self.known.summary

    @property
    def series(self) -> list[Recent]:
        return [self, *self.earlier]

    @property
    def stopped_by(self) -> Scope | None:
        """A cap that all share is no matter of this session's, unless it cut it short."""
        holding = self.circuit.scope if self.circuit and self.circuit.state is State.HALTED else None
        if self.halt:
            return holding or self.halt.scope
        return None if holding in session.SHARED_SCOPES else holding

    @property
    def needs_person(self) -> bool:
        return bool(self.stopped_by or self.activity is Activity.ASKING or self.trouble)

    @cached_property
    def logged_halt(self) -> incidents.Logged | None:
        """A journal holds no text, so what failed is in the incident log."""
        with suppress(BreakerError, OSError):
            if self.known.project and self.halt:
                return incidents.last_halt(self.known.project, self.summary.session)
        return None


@dataclass(kw_only=True)
class Night:
    current: Path
    """The project in which the person is."""
    config: Config
    now: float
    sessions: list[Recent]
    """The last of each series, the one active last first."""
    has_history: bool
    is_installed: bool
    """breaker has watched some session."""
    faults: dict[Path, list[str]] = field(default_factory=dict)
    """By project: what keeps the brake from being as the person thinks."""
    unfinished: list[runs.Unfinished] = field(default_factory=list)


def gather(current: Path, now: float, progress: Progress) -> Night:
    chosen = known_sessions(current, everywhere=True, progress=progress, since=now - DAY)[::-1]
    projects, limits_of = every_project(current), cache(limits.load)
    names = short_ids((known.summary.session for known in chosen), *projects)
    sessions = [
        Recent(
            known=known,
            name=names[known.summary.session],
            place=place,
            usd=known.summary.usd_since(now - DAY),
        )
        for known, place in zip(chosen, places_of(chosen), strict=True)
    ]
    sessions = _in_series(sessions)
    for index, recent in enumerate(sessions):
        if (index < _LATEST or recent.summary.halted) and (project := recent.known.project):
            _add_state(recent, limits_of(project).config, now)
    used = {known.project for known in chosen}
    faults = {
        project: _faults(project, limits_of(project), now, project in used or project == current)
        for project in projects
    }
    is_installed = any(used) or len(projects) > 1 or bool(journal.paths(current, 1))
    unfinished = []
    with suppress(BreakerError, OSError):  # the faults tell of that
        unfinished = runs.unfinished(now)
    return Night(
        current=current,
        config=limits_of(current).config,
        now=now,
        sessions=sessions,
        has_history=bool(is_installed or chosen or usual_files()),
        is_installed=is_installed,
        faults={project: found for project, found in faults.items() if found},
        unfinished=unfinished,
    )


def _in_series(sessions: list[Recent]) -> list[Recent]:
    """Those that are left when each is folded into the session that took over from it."""
    heirs: dict[tuple[str, str], Recent] = {}
    left = []
    for recent in sessions:
        place, summary = recent.place, recent.summary
        was_refused = summary.halted and not summary.calls
        marks = [(place.folder, mark) for mark in (place.run, summary.goal, "refused" * was_refused) if mark]
        heir = next((heirs[mark] for mark in marks if mark in heirs), None)
        if heir and _follows(heir.summary, summary):
            heir.earlier.append(recent)
        else:
            left.append(heir := recent)
        for mark in marks:
            heirs.setdefault(mark, heir)
    return left


def _follows(later: Summary, earlier: Summary) -> bool:
    return earlier.ended < later.started + _OVERLAP_SECONDS and earlier.watched == later.watched


def _add_state(recent: Recent, config: Config, now: float) -> None:
    try:
        if (path := recent.known.journal) and (seen := glance.glance(path, config)):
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
