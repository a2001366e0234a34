"""Which session a /clear ended. Harnesses give the new session a new id and no link to the old."""

from __future__ import annotations

import os

from breaker.core.events import Opened
from breaker.errors import BreakerError
from breaker.store import journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from breaker.core.state import Session
    from breaker.live.visit import Visit

_JUST_CLEARED_SECONDS = 120
_RECENT_SECONDS = 12 * 3600
_MAY_BE_OPEN_SECONDS = 3600
_MAX_CANDIDATES = 40


def find_predecessor(visit: Visit) -> tuple[str, Session] | None:
    """Its id and state; None rather than a guess between parallel sessions."""
    recent = list(_recent_sessions(visit))
    followed_at = {session.lineage.predecessor: session.lineage.started_at for _, session, _ in recent[::-1]}
    process = visit.session.lineage.process
    candidates = [
        (name, session, active_at)
        for name, session, active_at in recent
        if followed_at.get(name, -1) < session.lineage.started_at  # one that was resumed is free again
        and (not process or session.lineage.process in (process, ""))
    ]
    for name, session, active_at in candidates:
        if session.lineage.ended == "clear" and (process or visit.now - active_at < _JUST_CLEARED_SECONDS):
            return name, session
    # Some harnesses announce no end.
    still_open = [candidate for candidate in candidates if not candidate[1].lineage.ended]
    if not still_open:
        return None
    (name, session, _), *others = still_open
    in_use_since = min(session.lineage.started_at, visit.now - _MAY_BE_OPEN_SECONDS)
    if any(at > in_use_since or _awaits_clear(other) for _, other, at in others):
        _say_ambiguous(visit, still_open)
        return None
    return name, session


def _awaits_clear(session: Session) -> bool:
    return bool(session.lineage.handoff and not session.lineage.restored)


def _recent_sessions(visit: Visit) -> Iterator[tuple[str, Session, float]]:
    """This harness's other sessions, the latest active first."""
    for path in journal.paths(visit.project)[:_MAX_CANDIDATES]:
        try:
            if visit.now - (active_at := os.path.getmtime(path)) > _RECENT_SECONDS:
                return
            opened = next(journal.read(path), None)
            if not isinstance(opened, Opened) or opened.harness != visit.delivery.harness:
                continue
            if opened.session != visit.delivery.session:
                yield opened.session, journal.peek(path, visit.config), active_at
        except (OSError, BreakerError):
            continue


def _say_ambiguous(visit: Visit, candidates: list[tuple[str, Session, float]]) -> None:
    if any(session.lineage.handoff for _, session, _ in candidates):
        visit.verdict.notices.append(
            "breaker restored no handoff: several sessions are open here, and the harness does not say "
            "which was cleared. `breaker handoff` lists them; ask the agent to read the right one."
        )
