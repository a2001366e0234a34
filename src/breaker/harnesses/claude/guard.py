"""Keeping breaker's hooks in a running Claude Code, which reloads its settings whenever they change.

Hooks that init installed stay until uninstall removes them.
"""

import os
from pathlib import Path

from breaker.edit import git_exclude, installs
from breaker.edit.drafts import Draft, exclusive
from breaker.errors import BreakerError
from breaker.harnesses import hook_entries, presence, protection
from breaker.harnesses.claude.setup import SETUP
from breaker.harnesses.protocol import Payload
from breaker.harnesses.setup_protocol import hooks_root

_HARNESS = "claude"
_SETTINGS = ("user_settings", "project_settings", "local_settings")
_WAY_OUT = "A person removes them with `breaker uninstall`."


def objection(payload: Payload) -> str:
    """Why the change that a ConfigChange payload announces must not take effect; empty if it may.

    Claude Code reloads every file for a change to one, so it is their sum that is judged.
    """
    folder = Path(os.environ.get("CLAUDE_PROJECT_DIR") or payload["cwd"])
    project = hooks_root(folder)
    files = {source.file.resolve() for source in SETUP.sources(folder)}
    if payload.get("source") not in _SETTINGS or not files & installs.recorded():
        return ""
    if _put_back(project):
        return f"breaker's hooks were removed from {SETUP.private_file(project)}, and are back. {_WAY_OUT}"
    faults = protection.settings_faults(_HARNESS, folder)
    guarded = (presence.mentions(each.file, '"ConfigChange"') for each in presence.sources(_HARNESS, folder))
    if not faults and any(guarded):
        return ""
    cause = faults[0] if faults else "Its ConfigChange entry was removed. Run `breaker init`."
    return f"New settings would switch off breaker's hooks, so this session keeps the old ones. {cause}"


def _put_back(project: Path) -> bool:
    """For later sessions. Only into a file that git passes over, or a `git stash pop` would fail on it."""
    file = SETUP.private_file(project)
    try:
        with exclusive():
            if file not in [source.file for source in protection.lost(_HARNESS, project)]:
                return False
            if (rules := git_exclude.rules_file(file)) and not git_exclude.has(Draft(rules), file):
                return False
            draft = Draft(file)
            hook_entries.add(draft, _HARNESS)
            draft.save()
    except BreakerError, OSError:
        return False  # the caller reports a loss that matters, and so does doctor
    return True
