"""Which session a /clear ended. Harnesses give the new session a new id and no link to the old."""

from collections.abc import Iterator

from breaker.errors import BreakerError
from breaker.features.context import Context
from breaker.model.events import Opened
from breaker.state.session import Session
from breaker.store import journal

_JUST_CLEARED_SECONDS = 120
_RECENT_SECONDS = 12 * 3600
_MAY_BE_OPEN_SECONDS = 3600
_MAX_CANDIDATES = 40


def find_predecessor(context: Context) -> tuple[str, Session] | None:
    """Its id and state; None rather than a guess between parallel sessions."""
    recent = list(_recent_sessions(context))
    followed_at = {
        session.restart_state.predecessor: session.restart_state.started_at for _, session, _ in recent[::-1]
    }
    process = context.session.restart_state.process
    candidates = [
        (name, session, active_at)
        for name, session, active_at in recent
        if followed_at.get(name, -1) < session.restart_state.started_at  # one that was resumed is free again
        and (not process or session.restart_state.process in (process, ""))
    ]
    for name, session, active_at in candidates:
        if session.restart_state.ended == "clear" and (
            process or context.now - active_at < _JUST_CLEARED_SECONDS
        ):
            return name, session
    # Some harnesses announce no end.
    still_open = [candidate for candidate in candidates if not candidate[1].restart_state.ended]
    if not still_open:
        return None
    (name, session, _), *others = still_open
    in_use_since = min(session.restart_state.started_at, context.now - _MAY_BE_OPEN_SECONDS)
    if any(at > in_use_since or _awaits_clear(other) for _, other, at in others):
        _say_ambiguous(context, still_open)
        return None
    return name, session


def _awaits_clear(session: Session) -> bool:
    return bool(session.restart_state.handoff and not session.restart_state.restored)


def _recent_sessions(context: Context) -> Iterator[tuple[str, Session, float]]:
    """This harness's other sessions, the latest active first."""
    for path in journal.paths(context.project)[:_MAX_CANDIDATES]:
        try:
            if context.now - (active_at := path.stat().st_mtime) > _RECENT_SECONDS:
                return
            opened = next(journal.read(path), None)
            if not isinstance(opened, Opened) or opened.harness != context.request.harness:
                continue
            if opened.session != context.request.session:
                yield opened.session, journal.peek(path, context.config), active_at
        except OSError, BreakerError:
            continue


def _say_ambiguous(context: Context, candidates: list[tuple[str, Session, float]]) -> None:
    if any(session.restart_state.handoff for _, session, _ in candidates):
        context.verdict.notices.append(
            "breaker restored no handoff: several sessions are open here, and the harness does not say "
            "which was cleared. `breaker handoff` lists them; ask the agent to read the right one."
        )
