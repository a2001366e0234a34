"""Where Codex keeps its files. A `project` of None means the user's own."""

import os
from pathlib import Path

from breaker import system

SYSTEM_FOLDER = Path(system.choose(linux="/etc/codex", windows="C:/ProgramData/OpenAI/Codex"))


def own_folder(project: Path | None) -> Path:
    if project:
        return project / ".codex"
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def hooks_file(project: Path | None) -> Path:
    return own_folder(project) / "hooks.json"


def config_file(project: Path | None) -> Path:
    return own_folder(project) / "config.toml"
