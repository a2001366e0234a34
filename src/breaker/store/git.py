"""Asking git about the work tree."""

import subprocess
from pathlib import Path


def tracks(path: Path) -> bool:
    """False also where there is no git, or no repository."""
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "--", path.name]
    try:
        done = subprocess.run(
            command, cwd=path.parent, stdin=subprocess.DEVNULL, capture_output=True, timeout=5
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return bool(done.stdout)
