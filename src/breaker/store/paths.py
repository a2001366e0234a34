"""Where state lives: the project's `.histori/`, and the user's."""

import os
from pathlib import Path

from breaker.model.hashes import digest

STATE = ".histori"
_NAME_CHARS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")


def user_folder() -> Path:
    return Path(os.environ.get("BREAKER_HOME") or Path.home() / STATE)


def make_user_folder(subfolder: str = "") -> Path:
    """The user's folder or one in it, made private if it is new."""
    for folder in (user_folder(), user_folder() / subfolder):
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def state_folder(project: Path) -> Path:
    return project / STATE


def find_project(launch_folder: str | Path) -> Path:
    """Whose `.histori/` a folder uses: that of its checkout, or for a linked worktree the main checkout's."""
    return main_checkout(find_checkout(launch_folder))


def git_folder(checkout: Path) -> Path:
    """In a linked worktree, `.git` is a file that names it."""
    git = checkout / ".git"
    return checkout / os.fsdecode(git.read_bytes()).removeprefix("gitdir:").strip() if git.is_file() else git


def main_checkout(checkout: Path) -> Path:
    """The checkout itself, unless it is a linked git worktree. For a bare repository, its own folder."""
    try:
        own = git_folder(checkout)
        common = (own / os.fsdecode((own / "commondir").read_bytes()).strip()).resolve(strict=True)
    except OSError, ValueError:
        return checkout
    return common.parent if common.name == ".git" else common


def find_checkout(launch_folder: str | Path) -> Path:
    """The nearest folder up with a `.histori/` (not the user's) or a git root, else the launch folder."""
    start = Path(os.path.abspath(launch_folder))
    for folder in (start, *start.parents):
        state = state_folder(folder)
        if _is_git_root(folder) or (state.is_dir() and not is_users(state)):
            return folder
    return start


def _is_git_root(folder: Path) -> bool:
    """An empty `.git` is none: sandboxes make those as mount points, even in the temporary folder."""
    git = folder / ".git"
    return git.is_file() or (git / "HEAD").exists()


def is_users(folder: Path) -> bool:
    """Whether this is the user's own state folder, wherever `BREAKER_HOME` has put that."""
    usual = Path.home() / STATE
    return any(own.exists() and own.samefile(folder) for own in {usual, user_folder()})


def file_name(untrusted: str) -> str:
    """The text itself if it is harmless as a file name, else its hash."""
    return untrusted if 0 < len(untrusted) <= 80 and _NAME_CHARS.issuperset(untrusted) else digest(untrusted)
