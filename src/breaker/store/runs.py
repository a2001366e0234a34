"""How the latest `breaker run` in each checkout ended, if that was short of its aim."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from breaker.store import user_store
from breaker.store.roster import DAY

_KIND = "unfinished run"


class Unfinished(NamedTuple):
    folder: Path
    reason: str
    at: float


def note_ending(folder: Path, reason: str, now: float) -> None:
    """With no reason, the run left nothing to tell."""
    if reason:
        user_store.put(_KIND, folder, reason, until=now + DAY)
    else:
        user_store.drop(_KIND, folder)


def unfinished(now: float) -> list[Unfinished]:
    """Those of the last 24 hours."""
    rows = user_store.query("SELECT project, value, until FROM kept WHERE kind = ? AND until > ?", _KIND, now)
    return [Unfinished(Path(os.fsdecode(path)), json.loads(why), until - DAY) for path, why, until in rows]
