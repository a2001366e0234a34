"""What `breaker pause` and `breaker resume` do and say."""

from pathlib import Path

from breaker.audit.lookup import by_prefix, find_session, sessions, short_id, short_ids
from breaker.model.wording import count, duration, quote
from breaker.store import pause as store
from breaker.views.layout import Line
from breaker.views.times import moment


def pause(project: Path, now: float, seconds: float | None, prefix: str | None) -> str:
    session = store.EVERY_SESSION if prefix is None else find_session(project, prefix).session
    until = None if seconds is None else now + seconds
    store.save(project, store.active(project, now) | {session: until})
    span = f"until {moment(until, now)}" if until else "until `breaker resume`"
    whom = f"session {_name(session)}" if session else f"every session in {project}"
    return f"Paused for {whom}, {span}.\nCalls are still recorded, but nothing is denied, even over budget."


def resume(project: Path, now: float, prefix: str | None) -> str:
    active = store.active(project, now)
    if prefix is None:
        store.save(project, {})
        return "Resumed: breaker is watching again." if active else "breaker is not paused."
    session = by_prefix(prefix, [*active, *(opened.session for opened in sessions(project))])
    store.save(project, {other: until for other, until in active.items() if other != session})
    if store.EVERY_SESSION in active:
        return "The whole project is still paused. `breaker resume` without --session lifts that."
    return (
        f"Resumed session {_name(session)}."
        if session in active
        else f"Session {_name(session)} is not paused."
    )


def describe(project: Path, now: float) -> list[Line]:
    active = store.active(project, now)
    names = short_ids(active)
    return [
        Line(
            text=f"{f'session {quote(names[session])}' if session else 'every session'}, "
            + (f"for another {_left(until - now)}" if until else "until `breaker resume`"),
            tone="warning",
        )
        for session, until in sorted(active.items())
    ]


def _left(seconds: float) -> str:
    """Rounded, so that a pause of 30 minutes does not start at 29."""
    if seconds <= 60:
        return duration(seconds)
    minutes = round(seconds / 60)
    return count(minutes, "minute") if minutes < 120 else duration(round(minutes / 60) * 3600)


def _name(session: str) -> str:
    return quote(short_id(session))
