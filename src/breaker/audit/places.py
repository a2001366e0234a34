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
    run: str = ""
    """Which `breaker run` started it, if one did."""


class Places:
    """Of these sessions. Where breaker did not watch one, its folder has to tell."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._entries: dict[tuple[str, str], roster.Entry] = {}
        self._folders: dict[str, Place] = {}
        with suppress(BreakerError, OSError):  # the folders still tell most of it
            self._entries = {(entry.harness, entry.id): entry for entry in roster.entries(set(ids))}

    def of(self, harness: str, session: str, folder: str | Path) -> Place:
        if not (entry := self._entries.get((harness, session))):
            return self._of_folder(str(folder))
        # A worktree that is gone no longer names its project.
        found = self._of_folder(entry.folder)
        checkout = found.worktree or found.project
        worktree = "" if checkout == entry.project else checkout
        return Place(entry.project, worktree, entry.branch, entry.folder, entry.run)

    def _of_folder(self, folder: str) -> Place:
        if folder not in self._folders:
            self._folders[folder] = _place_of(folder)
        return self._folders[folder]


def _place_of(folder: str) -> Place:
    if not os.path.isabs(folder) or "\0" in folder:
        return Place(folder=folder)
    checkout = find_checkout(folder) if os.path.isdir(folder) else Path(folder)
    project = main_checkout(checkout)
    return Place(str(project), "" if checkout == project else str(checkout), folder=folder)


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
