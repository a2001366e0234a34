"""What init writes to config.json."""

from pathlib import Path
from typing import Any

from breaker.edit import config_edit
from breaker.edit.drafts import Draft
from breaker.store import config


def draft(project: Path, *, user: bool, unattended: bool, strict: bool) -> list[Draft]:
    """Without `unattended`, a preset chosen earlier stays. With it, no file is left to outrank brake mode."""
    (_, users), (_, projects), *_ = config.layers(project)
    own = users if user else users | projects
    wanted: dict[str, Any] = {"strict": True} if strict else {}
    if unattended:
        wanted = {"preset": "unattended", "mode": "brake"} | wanted
    values = {key: value for key, value in wanted.items() if key != "mode" or own.get(key, value) != value}
    if not unattended and "preset" not in own:
        values = {"preset": "assisted"} | values
    changes = {None if user else project: values}
    if user:
        changes[project] = {key: value for key, value in wanted.items() if projects.get(key, value) != value}
    drafts: dict[Path, Draft] = {}
    for scope, keys in changes.items():
        if keys:
            file = config_edit.open_draft(scope)
            config_edit.edit(drafts.setdefault(file.target, file), keys)
    return list(drafts.values())
