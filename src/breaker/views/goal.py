"""The goal, and where it came from."""

import os
from pathlib import Path

from breaker.audit.lookup import short_id
from breaker.store import files, limits
from breaker.store.goals import Goal, Goals
from breaker.views.layout import Line
from breaker.views.times import ago

ANCHOR_OFF = Line("The goal anchor is off.", remedy="`breaker config set anchor.enabled true` turns it on.")
_HOW_TO_PIN = '`breaker goal "text"` pins one.'


def describe(project: Path, now: float, session: str = "") -> tuple[str, Line]:
    """The goal's text, and where it came from or why there is none. `session` is a whole id."""
    if not limits.load(project).config.anchor_enabled:
        return "", ANCHOR_OFF
    if has_file(project):  # `Goals` would make a `.histori/`, and with it a project
        with Goals(project) as goals:
            if goal := goals.of(session) if session else goals.shown():
                return goal.text, Line(_origin(goal, now))
            if goals.is_foreign():
                foreign = "No goal: .histori/goal.md came from elsewhere, and is not used."
                return "", Line(foreign, remedy=_HOW_TO_PIN)
    return "", Line(f"No goal yet. A session's first real prompt becomes its goal, or {_HOW_TO_PIN}")


def has_file(project: Path) -> bool:
    return os.path.lexists(files.locate(project) / "goal.md")


def _origin(goal: Goal, now: float) -> str:
    if goal.pinned:
        return f"Pinned {ago(goal.at, now)}, for every session."
    return f"From the first prompt of session {short_id(goal.session)}, {ago(goal.at, now)}."
