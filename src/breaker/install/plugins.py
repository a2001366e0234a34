"""Whether a plugin is on, and whether hooks in the settings already do its work."""

import json
import os
import tomllib
from pathlib import Path

from breaker.harnesses import presence
from breaker.install import doctor, runtime
from breaker.store.paths import find_project

HARNESSES = ("claude", "codex")
_NAME = "breaker@"


def stands_down(harness: str, folder: Path) -> bool:
    """Whether a harness launched in `folder` runs breaker's hooks from its settings, and they work."""
    # Claude Code reads the settings of its launch folder alone.
    project = folder if harness == "claude" else find_project(folder)
    scopes = [project if scope == "project" else None for scope in presence.scopes(harness, project)]
    python, code = runtime.recorded() or ("", Path())
    runs = os.access(python, os.X_OK) and code.is_dir()
    return runs and any(not doctor.obstacles(harness, project, scope) for scope in scopes)


def is_enabled(harness: str, project: Path) -> bool:
    """By the harness's own settings, in which the nearest file that names the plugin decides."""
    if harness not in HARNESSES:
        return False
    plugins: dict[str, bool] = {}
    for path in _settings(harness, project):
        if presence.mentions(path, _NAME):
            plugins |= _plugins(path)
    return any(enabled for name, enabled in plugins.items() if name.startswith(_NAME))


def _settings(harness: str, project: Path) -> list[str]:
    """Weakest first."""
    setup = presence.setup(harness)
    if harness == "codex":
        return [setup.mcp_file(None), setup.mcp_file(project)]
    shared = setup.hooks_file(project)
    return [setup.hooks_file(None), shared, shared.removesuffix(".json") + ".local.json"]


def _plugins(path: str) -> dict[str, bool]:

    try:
        with open(path, encoding="utf-8-sig") as file:
            if path.endswith(".json"):
                return dict(json.load(file)["enabledPlugins"])
            return {
                name: each.get("enabled", True)
                for name, each in tomllib.loads(file.read())["plugins"].items()
            }
    except (OSError, ValueError, TypeError, LookupError, AttributeError):
        return {}  # the harness cannot read it either
