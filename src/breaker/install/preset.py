"""What init writes to config.json, and what of the config files it puts in force."""

from pathlib import Path

from breaker.edit import config_edit
from breaker.edit.drafts import Draft
from breaker.model.config import Values
from breaker.store import config, git, limits


def draft(project: Path, *, user: bool, unattended: bool, strict: bool) -> list[Draft]:
    """Without `unattended`, a preset chosen earlier stays. With it, no file is left to outrank brake mode."""
    (_, users), (_, projects), *_ = config.layers(project)
    own = users if user else users | projects
    wanted: Values = {"strict": True} if strict else {}
    if unattended:
        wanted = {"preset": "unattended", "mode": "brake"} | wanted
    values = {key: value for key, value in wanted.items() if key != "mode" or own.get(key, value) != value}
    if not unattended and "preset" not in own:
        values = {"preset": "assisted"} | values
    changes: dict[Path | None, Values] = {None: values if user else {}, project: values}
    if user:
        changes[project] = {key: value for key, value in wanted.items() if projects.get(key, value) != value}
    drafts: dict[Path, Draft] = {}
    for scope, keys in changes.items():
        # A file that was lost comes back, or accepting its absence would loosen all that it held.
        is_lost = (keys or not (user and scope)) and not Path(config.file_of(scope)).exists()
        if keys := ((projects if scope else users) if is_lost else {}) | keys:
            file = config_edit.open_draft(scope)
            config_edit.edit(drafts.setdefault(file.target, file), keys)
    return list(drafts.values())


def accept(project: Path | None) -> list[str]:
    """Put the user's file in force as it stands, and the project's. Returns the limits that this loosened."""
    return list(dict.fromkeys(limits.accept(None) + (limits.accept(project) if project else [])))


def came_with_the_clone(project: Path) -> bool:
    """Whether git tracks the project's config. In a repository that git cannot read, it may."""
    file = Path(config.project_file(project))
    if not file.exists() or not any((folder / ".git").exists() for folder in file.parents):
        return False
    return git.ask(project, "ls-files", "--", str(file), seconds=30) != ""
