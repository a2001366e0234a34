"""Whether a plugin is on, and whether hooks in the settings already do its work. Lean enough for a hook."""

from __future__ import annotations

import marshal
import os

from breaker.harnesses import presence
from breaker.lean.digest import digest
from breaker.store.folders import find_project

HARNESSES = ("claude", "codex")
_NAME = "breaker@"


def stands_down(harness: str, folder: str, cache_folder: str = "") -> bool:
    """Whether a harness launched in `folder` runs breaker's hooks from its settings, and they work."""
    if not presence.has_runtime():
        return False
    # Claude Code reads the settings of its launch folder alone.
    project = folder if harness == "claude" else find_project(folder)
    if not presence.scopes(harness, project):
        return False
    if not cache_folder:
        return _examine(harness, project)[0]
    cache = os.path.join(
        cache_folder, f"settings-{digest(harness, project, presence.setup(harness).hooks_file(None))}"
    )
    try:
        with open(cache, "rb") as file:
            working, versions = marshal.load(file)
        if versions == _versions(list(versions)):
            return bool(working)
    except (OSError, EOFError, ValueError, TypeError):
        pass
    working, versions = _examine(harness, project)
    try:
        with open(cache, "wb") as file:
            marshal.dump((working, versions), file)
    except OSError:
        pass
    return working


def is_enabled(harness: str, project: str) -> bool:
    """By the harness's own settings, in which the nearest file that names the plugin decides."""
    if harness not in HARNESSES:
        return False
    plugins: dict[str, bool] = {}
    for path in _settings(harness, project):
        if presence.mentions(path, _NAME):
            plugins |= _plugins(path)
    return any(enabled for name, enabled in plugins.items() if name.startswith(_NAME))


def _examine(harness: str, project: str) -> tuple[bool, dict[str, object]]:
    """The slow answer, and the versions of the files on which it rests."""
    from breaker.install import doctor, runtime

    python, script = runtime.recorded() or ("", "")
    hooks = [presence.setup(harness).hooks_file(scope) for scope in (project, None)]
    versions = _versions([str(runtime.launcher()), python, str(script), *hooks, *_settings(harness, project)])
    scopes = [project if scope == "project" else None for scope in presence.scopes(harness, project)]
    runs = os.access(python, os.X_OK) and os.path.isfile(script)
    return runs and any(not doctor.obstacles(harness, project, scope) for scope in scopes), versions


def _versions(paths: list[str]) -> dict[str, object]:
    return {path: os.path.exists(path) and os.stat(path).st_ctime_ns for path in paths}


def _settings(harness: str, project: str) -> list[str]:
    """Weakest first."""
    setup = presence.setup(harness)
    if harness == "codex":
        return [setup.mcp_file(None), setup.mcp_file(project)]
    shared = setup.hooks_file(project)
    return [setup.hooks_file(None), shared, shared.removesuffix(".json") + ".local.json"]


def _plugins(path: str) -> dict[str, bool]:
    import json
    import tomllib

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
