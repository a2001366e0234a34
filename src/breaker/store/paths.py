"""Where state lives: the project's `.histori/`, and the user's."""

import os
from pathlib import Path

from breaker.model.hashes import digest

STATE = ".histori"
_NAME_CHARS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")


def user_folder() -> str:
    return os.environ.get("BREAKER_HOME") or os.path.join(os.path.expanduser("~"), STATE)


def state_folder(project: Path) -> str:
    return os.path.join(project, STATE)


def find_project(launch_folder: str | Path) -> Path:
    """Whose `.histori/` a folder uses: that of its checkout, or for a linked worktree the main checkout's."""
    return main_checkout(find_checkout(launch_folder))


def main_checkout(checkout: Path) -> Path:
    """The checkout itself, unless it is a linked git worktree. For a bare repository, its own folder."""
    try:
        own = checkout / os.fsdecode((checkout / ".git").read_bytes()).removeprefix("gitdir:").strip()
        common = (own / os.fsdecode((own / "commondir").read_bytes()).strip()).resolve(strict=True)
    except (OSError, ValueError):
        return checkout
    return common.parent if common.name == ".git" else common


def find_checkout(launch_folder: str | Path) -> Path:
    """The nearest folder up with a `.histori/` (not the user's) or a git root, else the launch folder."""
    start = Path(os.path.abspath(launch_folder))
    for folder in (start, *start.parents):
        state = state_folder(folder)
        if _is_git_root(folder) or (os.path.isdir(state) and not is_users(state)):
            return folder
    return start


def _is_git_root(folder: Path) -> bool:
    """An empty `.git` is none: sandboxes make those as mount points, even in the temporary folder."""
    git = os.path.join(folder, ".git")
    return os.path.isfile(git) or os.path.exists(os.path.join(git, "HEAD"))


def is_users(folder: str) -> bool:
    """Whether this is the user's own state folder, wherever `BREAKER_HOME` has put that."""
    usual = os.path.join(os.path.expanduser("~"), STATE)
    return any(os.path.exists(own) and os.path.samefile(folder, own) for own in {usual, user_folder()})


def file_name(untrusted: str) -> str:
    """The text itself if it is harmless as a file name, else its hash."""
    return untrusted if 0 < len(untrusted) <= 80 and _NAME_CHARS.issuperset(untrusted) else digest(untrusted)
