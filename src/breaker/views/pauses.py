"""The pauses in force."""

from pathlib import Path

from breaker.audit.lookup import short_ids
from breaker.model.wording import count, duration, quote
from breaker.store import pause as store
from breaker.views.layout import Line, Tone


def describe(project: Path, now: float) -> list[Line]:
    active = store.active(project, now)
    names = short_ids(active, project)
    return [
        Line(
            f"{f'session {quote(names[session])}' if session else 'every session'}, "
            + (f"for another {_left(until - now)}" if until else "until `breaker resume`"),
            tone=Tone.WARNING,
        )
        for session, until in sorted(active.items())
    ]


def _left(seconds: float) -> str:
    """Rounded, so that a pause of 30 minutes does not start at 29."""
    if seconds <= 60:
        return duration(seconds)
    minutes = round(seconds / 60)
    return count(minutes, "minute") if minutes < 120 else duration(round(minutes / 60) * 3600)
