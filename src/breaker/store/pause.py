"""Until when breaker stays quiet, for a project or for single sessions."""

import json
from contextlib import suppress
from pathlib import Path

from breaker.errors import BreakerError
from breaker.model.records import WRONG_SHAPE
from breaker.store import files, user_store
from breaker.store.stamp import stamp

Pauses = dict[str, float | None]
"""The end of each, by session; None for one that lasts until it is lifted."""

EVERY_SESSION = ""
_KIND = "pauses"


def active(project: Path, now: float) -> Pauses:
    pauses: Pauses | None = user_store.get(_KIND, project)
    if pauses is None:
        # Only once: afterwards the file is the agent's to write.
        save(project, pauses := _of_format_1(project))
    return {session: until for session, until in pauses.items() if until is None or until > now}


def covers(project: Path, session: str, now: float) -> bool:
    return not active(project, now).keys().isdisjoint((EVERY_SESSION, session))


def save(project: Path, pauses: Pauses) -> None:
    user_store.put(_KIND, project, pauses)


def _of_format_1(project: Path) -> Pauses:
    with suppress(BreakerError, OSError, *WRONG_SHAPE):
        saved = json.loads(files.read(files.locate(project) / "pause.json") or b"")
        if saved["stamp"] == stamp(project):
            return {session: until and float(until) for session, until in saved["until"].items()}
    return {}
