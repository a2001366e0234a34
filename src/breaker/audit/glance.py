"""A session as it stands, from its checkpoint and the end of its journal."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from pathlib import Path

from breaker.audit.lookup import header
from breaker.model import events
from breaker.model.config import Config
from breaker.state.session import Session
from breaker.store import files, journal

_QUIET_SECONDS = 1800
"""A harness that is killed never says that its session ended. After this long, assume so."""
_LONGEST_CALL_SECONDS = 6 * 3600
_TAIL = 120
_JOURNALS_LOOKED_AT = 200
"""A session at work writes to its journal, so it is among the latest."""


class Activity(StrEnum):
    IDLE = "idle"
    WORKING = "working"
    ASKING = "waiting for permission"
    ENDED = "ended"


_ACTIVITIES: dict[type[events.Event], Activity] = {
    events.Started: Activity.IDLE,
    events.Stopped: Activity.IDLE,
    events.Interrupted: Activity.IDLE,
    events.Ended: Activity.ENDED,
    events.Asked: Activity.ASKING,
    events.Prompted: Activity.WORKING,
    events.Attempted: Activity.WORKING,
    events.Finished: Activity.WORKING,
}


@dataclass(kw_only=True)
class Glance:
    project: Path
    harness: str
    id: str
    state: Session
    tail: list[events.Event]
    """The journal's last records, newest first."""
    activity: Activity
    active_at: float

    def is_running(self, now: float) -> bool:
        in_call = any(not attempt.denied for agent in self.state.agents.values() for attempt in agent.pending)
        patience = _LONGEST_CALL_SECONDS if in_call and self.activity != Activity.IDLE else _QUIET_SECONDS
        return self.activity != Activity.ENDED and now - self.active_at < patience


def glance(path: Path, config: Config) -> Glance | None:
    if not (opened := header(path)):
        return None
    tail = list(_tail(path))
    telling = (each for each in tail if type(each) in _ACTIVITIES)
    last = next((each for each in telling if not (each.agent and isinstance(each, events.Stopped))), opened)
    state = journal.peek(path, config)
    activity = _ACTIVITIES.get(type(last), Activity.IDLE)
    return Glance(
        project=path.parents[2],
        harness=opened.harness,
        id=opened.session,
        state=state,
        tail=tail,
        activity=Activity.IDLE if state.halt and activity == Activity.WORKING else activity,
        active_at=last.at,
    )


def last_activity(path: Path) -> float:
    """When a hook last wrote to a journal. `breaker reset` writes to it too, and is no hook."""
    times = (event.at for event in _tail(path) if type(event) in _ACTIVITIES)
    return next(times, 0) or Path(path).stat().st_mtime


def lately(
    project: Path, config: Config, now: float, seconds: float = _LONGEST_CALL_SECONDS
) -> Iterator[Glance]:
    """The latest sessions whose journals were written in that time, newest first and one at a time."""
    for path in journal.paths(project, _JOURNALS_LOOKED_AT):
        with suppress(FileNotFoundError):  # pruned meanwhile
            if now - path.stat().st_mtime > seconds:
                return
            if seen := glance(path, config):
                yield seen


def latest(project: Path, config: Config) -> Glance | None:
    return next(lately(project, config, 0, math.inf), None)


def _tail(path: Path) -> Iterator[events.Event]:
    return journal.decode(islice(files.lines_backwards(path), _TAIL))
