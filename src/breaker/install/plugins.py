"""Whether a plugin is on, and whether hooks in the settings already do its work."""

from pathlib import Path

from breaker.harnesses import presence, protection
from breaker.harnesses.setup_protocol import Scope

_NAME = "breaker@"


def is_enabled(harness: str, project: Path) -> bool:
    plugins = presence.setup(harness).plugins(project)
    return any(enabled for name, enabled in plugins.items() if name.startswith(_NAME))


def stands_down(harness: str, folder: Path) -> bool:
    """Whether a harness launched in `folder` runs breaker's hooks from its settings, and they work."""
    return presence.has_runtime() and not protection.why_off(harness, folder)


def why_off(harness: str, folder: Path) -> list[str]:
    """What stops the user's own hooks stops a plugin's too."""
    return presence.setup(harness).switched_off(folder, Scope.USER)
