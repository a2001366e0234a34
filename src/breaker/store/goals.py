"""Goals. `goal.md` shows the pinned goal or the one captured last; `goals/` keeps each session's own.

`goal.json` says whose `goal.md` is. Without a valid stamp in it, `goal.md` came from elsewhere.
"""

from __future__ import annotations

import os

from breaker.core.secrets import scrub
from breaker.errors import BreakerError
from breaker.lean.record import Record, decode_all, encode
from breaker.store import files, lock
from breaker.store.folders import file_name
from breaker.store.stamp import stamp

MAX_CHARS = 100_000
_FOLDER = "goals"


class Goal(Record):
    text: str = ""
    at: float = 0.0
    session: str = ""
    """The session that it came from; empty for a pinned goal."""
    era: int = 0
    """How many times the goals had been cleared before it."""
    stamp: str = ""

    @property
    def pinned(self) -> bool:
        return not self.session


def captured(project: str, session: str) -> Goal | None:
    """The goal that a session last had of its own, for audits. It takes no lock and writes nothing."""
    return _load(_session_path(project, session))


class Goals:
    """A project's goals, held under a lock. Use it in a `with` statement."""

    def __init__(self, project: str) -> None:
        self._project = project
        self._folder = files.prepare(project)
        self.path = os.path.join(self._folder, "goal.md")
        self._owner_path = os.path.join(self._folder, "goal.json")
        self._stamp = stamp(project)

    def __enter__(self) -> Goals:
        self._lock = files.open_log(os.path.join(self._folder, "goal.lock"))
        lock.acquire(self._lock)
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()

    def shown(self) -> Goal | None:
        """The goal in `goal.md`, with any edits. Deleting or emptying the file clears all goals."""
        owner = self._owner()
        if not owner.at:
            return None
        if not (text := self._read_text()):
            self.clear()
            return None
        goal = owner.but(text=text)
        if not goal.pinned and goal != captured(self._project, goal.session):
            self._keep(goal)
        return goal

    def is_foreign(self) -> bool:
        """Whether there is a `goal.md` that breaker did not write here. It is neither used nor replaced."""
        return not self._owner().at and os.path.lexists(self.path)

    def of(self, session: str) -> Goal | None:
        if (shown := self.shown()) and shown.pinned:
            return shown
        goal = captured(self._project, session)
        return goal if goal and (goal.era, goal.stamp) == (self._owner().era, self._stamp) else None

    def capture(self, session: str, text: str, now: float) -> None:
        shown = self.shown()  # this keeps an edit that is about to be replaced
        goal = self._new(text, session, now)
        self._keep(goal)
        if not self.is_foreign() and not (shown and shown.pinned):
            self._show(goal)

    def pin(self, text: str, now: float) -> Goal:
        try:
            self.shown()
        except BreakerError:
            pass  # an unreadable goal.md is about to be replaced
        self._show(goal := self._new(text, "", now))
        return goal

    def clear(self) -> None:
        files.replace(self._owner_path, encode(Goal(era=self._owner().era + 1, stamp=self._stamp)))
        files.remove(self.path)

    def _new(self, text: str, session: str, now: float) -> Goal:
        return Goal(text=_clean(text), at=now, session=session, era=self._owner().era, stamp=self._stamp)

    def _owner(self) -> Goal:
        owner = _load(self._owner_path)
        return owner if owner and owner.stamp == self._stamp else Goal()

    def _read_text(self) -> str:
        try:
            return _clean((files.read(self.path) or b"").decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise BreakerError(f"{self.path} is not UTF-8. Save it as UTF-8.") from None

    def _keep(self, goal: Goal) -> None:
        files.prepare(self._project, _FOLDER)
        files.replace(_session_path(self._project, goal.session), encode(goal))

    def _show(self, goal: Goal) -> None:
        # In this order, a kill in between never gives one session another's text.
        files.replace(self._owner_path, encode(Goal(era=goal.era, stamp=goal.stamp)))
        files.replace(self.path, goal.text.encode() + b"\n")
        files.replace(self._owner_path, encode(goal.but(text="")))


def _clean(text: str) -> str:
    lines = scrub(text[:MAX_CHARS]).strip().encode(errors="replace").splitlines()
    return b"\n".join(lines).decode()


def _session_path(project: str, session: str) -> str:
    return os.path.join(files.locate(project, _FOLDER), f"{file_name(session)}.json")


def _load(path: str) -> Goal | None:
    return next(decode_all([files.read(path) or b"null"], Goal), None)
