"""Reading whether Codex trusts a project and each of breaker's handlers. Nothing here grants trust."""

import hashlib
import json
import os
import re
from pathlib import Path
from typing import Any

from breaker import system
from breaker.edit import toml_edit
from breaker.edit.drafts import Draft
from breaker.harnesses.codex.folders import config_file
from breaker.harnesses.setup_protocol import Json, Scope, Slot, Source, read_settings, value_at
from breaker.store.paths import main_checkout


def obstacles(checkout: Path, source: Source, ours: list[Slot]) -> list[str]:
    if source.scope == Scope.SYSTEM:
        return []
    found = []
    config = toml_edit.read(Draft(config_file(None)))
    folders = checkout, main_checkout(checkout)
    levels = (
        value_at(config, "projects", key, "trust_level")
        for folder in folders
        for key in (str(folder), os.path.normcase(folder))
    )
    if source.scope == Scope.PROJECT and next(filter(None, levels), "") != "trusted":
        found.append("Codex does not trust this project yet. Start `codex` here and trust the folder.")
    settings = read_settings(source.file)
    states = [_state(config, source.file, slot) for slot in ours]
    hashes = [trusted_hash(settings, slot) for slot in ours]
    if [value_at(state, "trusted_hash") for state in states] != hashes:
        found.append(
            'Codex does not trust these hooks yet. Start `codex`, review them and choose "Trust all".'
        )
    if any(value_at(state, "enabled") is False for state in states):
        found.append("Some of these hooks are switched off in Codex. Switch them on under /hooks.")
    return found


def _state(config: Json, file: Path, slot: Slot) -> Any:
    # Codex resolves links in the path of its own folder.
    spellings = file, file.parent.resolve() / file.name
    keys = (f"{path}:{snake_case(slot.event)}:{slot.group}:{slot.position}" for path in spellings)
    return next(filter(None, (value_at(config, "hooks", "state", key) for key in keys)), None)


def trusted_hash(settings: Json, slot: Slot) -> str:
    group = settings["hooks"][slot.event][slot.group]
    handler = group["hooks"][slot.position] if "hooks" in group else group
    fields = {"async": False} | {key: handler.get(key) for key in ("command", "timeout", "type")}
    if system.WINDOWS:
        fields["command"] = handler.get("commandWindows", fields["command"])
    matcher = {} if group.get("matcher") is None else {"matcher": group["matcher"]}
    identity = {"event_name": snake_case(slot.event), "hooks": [fields], **matcher}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"))
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def snake_case(event: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", event).lower()
