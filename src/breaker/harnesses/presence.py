"""Which harnesses have breaker's hooks in their settings. Lean enough for a hook."""

import os
from pathlib import Path

from breaker import harnesses
from breaker.harnesses.setup_protocol import Json, Setup

DATA_FOLDER = ".local/share/histori-breaker"
"""Under the home folder. XDG_DATA_HOME is not followed: a harness may not have the same value."""
LAUNCHER = f"{DATA_FOLDER}/hook.sh"
_MAX_BYTES = 1 << 25


def setup(harness: str) -> Setup:
    module: Setup = harnesses.part(harness, "setup")
    return module


def installed(project: Path) -> dict[str, list[str]]:
    """For each harness that has our hooks, where they are: "project", "user" or both."""
    return {harness: found for harness in harnesses.NAMES if (found := scopes(harness, project))}


def scopes(harness: str, project: Path) -> list[str]:
    files = {setup(harness).hooks_file(project): "project", setup(harness).hooks_file(None): "user"}
    return [scope for file, scope in files.items() if mentions(file, f'{LAUNCHER}\\" {harness};')]


def has_runtime() -> bool:
    """Without it, hooks in settings do nothing, as on the machine of a teammate who lacks breaker."""
    return os.path.isfile(os.path.join(os.path.expanduser("~"), LAUNCHER))


def handlers(settings: Json, event: str) -> list[Json]:
    """Everyone's handlers for an event, in a file whose `hooks` hold lists of groups."""
    groups = [
        group.get("hooks") for group in settings.get("hooks", {}).get(event, []) if isinstance(group, dict)
    ]
    return [each for group in groups if isinstance(group, list) for each in group if isinstance(each, dict)]


def mentions(path: str, text: str) -> bool:
    try:
        if not os.path.isfile(path):
            return False
        with open(path, "rb") as file:
            return text.encode() in file.read(min(os.path.getsize(path), _MAX_BYTES))
    except OSError:
        return False
