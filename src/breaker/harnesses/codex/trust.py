"""Reading whether Codex trusts a project and each of breaker's handlers. Nothing here grants trust."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from breaker.edit import toml_edit
from breaker.edit.drafts import Draft
from breaker.harnesses.codex.folders import hooks_file, mcp_file


def obstacles(project: Path, file: str, ours: list[tuple[str, int, int]]) -> list[str]:
    found = []
    config = toml_edit.read(Draft(mcp_file(None)))
    main = _main_checkout(project)
    if file != hooks_file(None):
        levels = (_at(config, "projects", str(folder), "trust_level") for folder in (project, main))
        if next(filter(None, levels), "") != "trusted":
            found.append("Codex does not trust this project yet. Start `codex` here and trust the folder.")
        if main != project and _handlers(hooks_file(main), ours) != _handlers(file, ours):
            return [*found, f"In a worktree Codex reads {hooks_file(main)} instead. Run init there too."]
        file = hooks_file(main)
    for path in (mcp_file(project), mcp_file(None)):
        if (enabled := _at(toml_edit.read(Draft(path)), "features", "hooks")) is not None:
            found += [] if enabled else [f"Hooks are off in {path}. Remove `hooks = false` from [features]."]
            break
    states = [_state(config, file, place) for place in ours]
    hashes = [_hash(place[0], *entry) for place, entry in zip(ours, _handlers(file, ours), strict=True)]
    if [_at(state, "trusted_hash") for state in states] != hashes:
        found.append(
            'Codex does not trust these hooks yet. Start `codex`, review them and choose "Trust all".'
        )
    if any(_at(state, "enabled") is False for state in states):
        found.append("Some of these hooks are switched off in Codex. Switch them on under /hooks.")
    return found


def _handlers(file: str, places: list[tuple[str, int, int]]) -> list[tuple[Any, Any]]:
    """The matcher and the handler in each place."""
    with Draft(file).json() as hooks:
        return [
            (hooks.get("hooks", event, group, "matcher"), hooks.get("hooks", event, group, "hooks", position))
            for event, group, position in places
        ]


def _state(config: Any, file: str, place: tuple[str, int, int]) -> Any:
    event, group, position = place
    # Codex resolves links in the path of its own folder.
    spellings = file, str(Path(file).parent.resolve() / Path(file).name)
    states = (
        _at(config, "hooks", "state", f"{path}:{_snake(event)}:{group}:{position}") for path in spellings
    )
    return next(filter(None, states), None)


def _hash(event: str, matcher: str | None, handler: dict[str, Any]) -> str:
    fields = {"async": False} | {key: handler.get(key) for key in ("command", "timeout", "type")}
    identity = {"event_name": _snake(event), "hooks": [fields]} | (
        {} if matcher is None else {"matcher": matcher}
    )
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"))
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _main_checkout(project: Path) -> Path:
    """The project itself, unless it is a linked git worktree."""
    link = Path(project, ".git")
    if link.is_file():
        git_folder = Path(project, link.read_text(errors="replace").removeprefix("gitdir:").strip()).resolve()
        if git_folder.match("*/.git/worktrees/*"):
            return git_folder.parents[2]
    return project


def _snake(event: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
