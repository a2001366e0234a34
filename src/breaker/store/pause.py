"""`pause.json`: until when breaker stays quiet, for the project or for single sessions."""

import json
import os
from pathlib import Path

from breaker.store import files
from breaker.store.stamp import stamp

EVERY_SESSION = ""
_FILE = "pause.json"


def active(project: Path, now: float) -> dict[str, float | None]:
    """The end of each pause in force, by session; None for one that lasts until it is lifted."""
    if not (data := files.read(os.path.join(files.locate(project), _FILE))):
        return {}
    try:
        saved = json.loads(data)
        pauses = saved["until"] if saved["stamp"] == stamp(project) else {}
        return {session: until for session, until in pauses.items() if until is None or until > now}
    except (ValueError, TypeError, KeyError, AttributeError):
        return {}


def covers(project: Path, session: str, now: float) -> bool:
    return not active(project, now).keys().isdisjoint((EVERY_SESSION, session))


def save(project: Path, pauses: dict[str, float | None]) -> None:
    if pauses:
        saved = {"until": pauses, "stamp": stamp(project)}
        files.replace(os.path.join(files.prepare(project), _FILE), json.dumps(saved).encode())
    else:
        files.remove(os.path.join(files.locate(project), _FILE))
