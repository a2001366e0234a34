"""Where Codex keeps its files. A `project` of None means the user's own."""

import os
from pathlib import Path


def own_folder(project: Path | None) -> str:
    if project:
        return os.path.join(project, ".codex")
    return os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")


def hooks_file(project: Path | None) -> str:
    return os.path.join(own_folder(project), "hooks.json")


def mcp_file(project: Path | None) -> str:
    return os.path.join(own_folder(project), "config.toml")
