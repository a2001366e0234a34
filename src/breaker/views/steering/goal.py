"""What `breaker goal` does and says."""

import os
from pathlib import Path

from breaker.audit.lookup import short_id
from breaker.errors import BreakerError
from breaker.features.goal import INJECTED_CHARS
from breaker.model.wording import printable
from breaker.store import config, files
from breaker.store.goals import MAX_CHARS, Goal, Goals
from breaker.views.times import ago

_HOW_TO_PIN = '`breaker goal "text"` pins one.'
_ANCHOR_OFF = "The goal anchor is off; `breaker config set anchor.enabled true` turns it on."


def show(project: Path, now: float, session: str = "") -> tuple[str, str]:
    """The goal's text, and where it came from or why there is none. `session` is a whole id."""
    try:
        if not config.load(project).anchor_enabled:
            return "", _ANCHOR_OFF
    except config.ConfigError:
        pass  # the goal can be read all the same
    if _has_file(project):  # `Goals` would make a `.histori/`, and with it a project
        with Goals(project) as goals:
            if goal := goals.of(session) if session else goals.shown():
                return printable(goal.text), _origin(goal, now)
            if goals.is_foreign():
                return "", f"No goal: .histori/goal.md came from elsewhere, and is not used. {_HOW_TO_PIN}"
    return "", f"No goal yet. A session's first real prompt becomes its goal, or {_HOW_TO_PIN}"


def pin(project: Path, text: str, now: float) -> tuple[str, str]:
    """The text as it was stored, without secrets, and what follows from it."""
    if not text.strip():
        raise BreakerError(
            "The goal is empty. Give its text, or remove the goal with `breaker goal --clear`."
        )
    if len(text) > MAX_CHARS:
        raise BreakerError(f"The goal is over the limit of {MAX_CHARS:,} characters. Shorten it.")
    if not config.load(project).anchor_enabled:
        raise BreakerError(f"No agent would be given this goal. {_ANCHOR_OFF}")
    with Goals(project) as goals:
        goal = goals.pin(text, now)
    note = "Pinned for every session of this project, until `breaker goal --clear`."
    if len(goal.text) > INJECTED_CHARS:
        note += f" Agents are given its first {INJECTED_CHARS:,} characters."
    return printable(goal.text), note


def clear(project: Path) -> str:
    if not _has_file(project):
        return "There is no goal to clear."
    with Goals(project) as goals:
        goals.clear()
    return "Goal cleared. Each session's next real prompt becomes its goal."


def _has_file(project: Path) -> bool:
    return os.path.lexists(os.path.join(files.locate(project), "goal.md"))


def _origin(goal: Goal, now: float) -> str:
    if goal.pinned:
        return f"Pinned {ago(goal.at, now)}, for every session."
    return f"From the first prompt of session {printable(short_id(goal.session))}, {ago(goal.at, now)}."
