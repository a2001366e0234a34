"""Where a session ran: its project, its worktree and its branch."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from breaker.errors import BreakerError
from breaker.store import roster
from breaker.store.paths import find_checkout, main_checkout, state_folder


class Place(NamedTuple):
    project: str = ""
    worktree: str = ""
    """Empty in the project's main checkout."""
    branch: str = ""
    """Known only of a session that breaker watched."""
    folder: str = ""
    """Where the harness was started."""


class Places:
    """Of these sessions. Where breaker did not watch one, its folder has to tell."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._entries: dict[tuple[str, str], roster.Entry] = {}
        self._checkouts: dict[str, tuple[Path, Path]] = {}
        wanted = set(ids)
        with suppress(BreakerError, OSError):  # the folders still tell most of it
            self._entries = {(e.harness, e.id): e for e in reversed(roster.since(0)) if e.id in wanted}

    def of(self, harness: str, session: str, folder: str | Path) -> Place:
        entry = self._entries.get((harness, session))
        folder = str(entry.folder if entry else folder)
        if not Path(folder).is_absolute() or "\0" in folder:
            return Place(folder=folder)
        if folder not in self._checkouts:
            checkout = find_checkout(folder) if os.path.isdir(folder) else Path(folder)
            self._checkouts[folder] = checkout, main_checkout(checkout)
        checkout, project = self._checkouts[folder]
        project = entry.project if entry else project  # a worktree that is gone no longer names it
        worktree = "" if checkout == project else str(checkout)
        return Place(str(project), worktree, entry.branch if entry else "", folder)


def every_project(current: Path) -> list[Path]:
    """This project, then the others in which breaker has watched a session and still has its records."""
    found = [current]
    with suppress(BreakerError):
        found += [each for each in roster.projects() if each != current and os.path.isdir(state_folder(each))]
    return found


def checkouts(project: Path) -> list[Path]:
    """The project's folder, and its linked worktrees that lie outside it."""
    found = [project]
    for link in sorted((project / ".git" / "worktrees").glob("*/gitdir")):
        with suppress(OSError, ValueError):
            worktree = (link.parent / os.fsdecode(link.read_bytes()).strip()).resolve().parent
            if not worktree.is_relative_to(project.resolve()):
                found.append(worktree)
    return found
