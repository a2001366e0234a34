"""Asking git about the work tree."""

import os
from contextlib import suppress
from pathlib import Path
lazy import subprocess

from breaker.model.hashes import digest
from breaker.store.paths import find_checkout, git_folder
from breaker.system import programs


def tracks(path: Path) -> bool:
    return bool(ask(path.parent, "ls-files", "--", path.name))


def branch(folder: Path) -> str:
    """Empty where there is none."""
    with suppress(OSError, ValueError):
        head = (git_folder(find_checkout(folder)) / "HEAD").read_text(errors="replace")
        return head.partition("refs/heads/")[2].strip()
    return ""


def state(folder: Path) -> str:
    """It differs after a commit, an edit of a tracked file or a new file, and not when a log grows."""
    status = ask(folder, "status", "--porcelain=v2", "--branch", "--untracked-files=all")
    return digest(status or "", ask(folder, "diff", "--no-ext-diff", "--no-textconv") or "")


def ask(folder: Path, *arguments: str, seconds: float = 2) -> str | None:
    """What git prints. None if it fails or takes longer, as where there is no git or no repository."""
    try:
        command = [programs.git(), "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]
        done = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds
        )
    except OSError, subprocess.TimeoutExpired:
        return None
    return None if done.returncode else os.fsdecode(done.stdout)
