"""Goals. `goal.md` shows the pinned goal or the one captured last; `goals/` keeps each session's own.

`goal.json` holds the goal that `goal.md` shows. Without a valid stamp in it, `goal.md` came from elsewhere,
as does one that git tracks. Any other difference between the two is the person's edit.
"""

import os
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from breaker.errors import BreakerError
from breaker.model.records import decode_all, encode
from breaker.model.secrets import scrub
from breaker.store import files, format1, git, lock
from breaker.store.paths import file_name
from breaker.store.stamp import stamp

MAX_CHARS = 100_000
_FOLDER = "goals"


@dataclass(kw_only=True)
class Goal:
    text: str = ""
    at: float = 0.0
    session: str = ""
    """The session that it came from; empty for a pinned goal."""
    clearings: int = 0
    """How many times the goals had been cleared before it."""
    stamp: str = ""
    hidden: bool = False
    """In `goal.json`: `goal.md` does not show it, because of a kill or a file from git."""

    @property
    def pinned(self) -> bool:
        return not self.session


def captured(project: Path, session: str) -> Goal | None:
    """The goal that a session last had of its own, for audits. It takes no lock and writes nothing."""
    return _load(_session_path(project, session))


class Goals:
    """A project's goals, held under a lock. Use it in a `with` statement."""

    def __init__(self, project: Path) -> None:
        self._project = project
        self._folder = files.prepare(project)
        self.path = self._folder / "goal.md"
        self._owner_path = self._folder / "goal.json"
        self._stamp = stamp(project)

    def __enter__(self) -> Self:
        self._lock = files.open_log(self._folder / "goal.lock")
        lock.acquire(self._lock)
        return self

    def __exit__(self, *_: object) -> None:
        self._lock.close()

    def shown(self) -> Goal | None:
        """The goal in `goal.md`, with any edits. Deleting or emptying the file clears all goals."""
        owner = self._owner()
        if not owner.at:
            return None
        text = self._read_text()
        if text != owner.text and self._is_tracked():
            files.replace(self._owner_path, encode(replace(owner, hidden=True)))
            return owner if owner.text else None
        if owner.hidden and owner.text:
            self._show(owner := replace(owner, hidden=False))
            text = owner.text
        if not text:
            self.clear()
            return None
        goal = replace(owner, text=text)
        if not goal.pinned and goal != captured(self._project, goal.session):
            self._keep(goal)
        return goal

    def is_foreign(self) -> bool:
        """Whether there is a `goal.md` that breaker did not write here. It is neither used nor replaced."""
        owner = self._owner()
        return os.path.lexists(self.path) and (not owner.at or (owner.hidden and self._is_tracked()))

    def of(self, session: str) -> Goal | None:
        if (shown := self.shown()) and shown.pinned:
            return shown
        goal = captured(self._project, session)
        return (
            goal if goal and (goal.clearings, goal.stamp) == (self._owner().clearings, self._stamp) else None
        )

    def capture(self, session: str, text: str, now: float) -> None:
        shown = self.shown()  # this keeps an edit that is about to be replaced
        goal = self._new(text, session, now)
        self._keep(goal)
        if not self.is_foreign() and not (shown and shown.pinned):
            self._show(goal)

    def pin(self, text: str, now: float) -> Goal:
        with suppress(BreakerError):  # an unreadable goal.md is about to be replaced
            self.shown()
        self._show(goal := self._new(text, "", now))
        return goal

    def clear(self) -> None:
        files.replace(
            self._owner_path, encode(Goal(clearings=self._owner().clearings + 1, stamp=self._stamp))
        )
        self.path.unlink(missing_ok=True)

    def _new(self, text: str, session: str, now: float) -> Goal:
        return Goal(
            text=_clean(text), at=now, session=session, clearings=self._owner().clearings, stamp=self._stamp
        )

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
        # After a kill in between, the next reader finishes the job.
        files.replace(self._owner_path, encode(replace(goal, hidden=True)))
        files.replace(self.path, goal.text.encode() + b"\n")
        files.replace(self._owner_path, encode(goal))

    def _is_tracked(self) -> bool:
        return os.path.lexists(self.path) and git.tracks(self.path)


def _clean(text: str) -> str:
    lines = scrub(text[:MAX_CHARS]).strip().encode(errors="replace").splitlines()
    return b"\n".join(lines).decode()


def _session_path(project: Path, session: str) -> Path:
    return files.locate(project, _FOLDER) / f"{file_name(session)}.json"


def _load(path: Path) -> Goal | None:
    return next(decode_all([files.read(path) or b"null"], Goal, upgrade=format1.goal), None)
