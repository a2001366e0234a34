"""Pruning old journals, at a session's start or end and at most once a day. Their summaries are kept."""

from __future__ import annotations

import os
import time

from breaker.errors import BreakerError
from breaker.store import files, journal, lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from breaker.core.config import Config
    from breaker.live.visit import Visit

DAY = 86400
MARK = "pruned"
PATIENCE_SECONDS = 0.1
"""No further journal is begun after this long. The next session goes on with the rest."""


def attend(visit: Visit) -> None:
    mark = os.path.join(files.locate(visit.project), MARK)
    if os.path.lexists(mark) and abs(visit.now - os.lstat(mark).st_mtime) < DAY:
        return
    deadline = time.monotonic() + PATIENCE_SECONDS
    oldest_kept = visit.now - visit.config.retention_days * DAY
    for path in journal.paths(visit.project):
        try:
            if os.lstat(path).st_mtime >= oldest_kept:
                continue
            pruned = _prune(visit.project, path, oldest_kept, visit.config)
        except (FileNotFoundError, BreakerError):
            continue  # another session pruned it first, or it is a newer breaker's
        if pruned and time.monotonic() > deadline:
            return
    files.replace(mark, b"")


def _prune(project: str, path: str, oldest_kept: float, config: Config) -> bool:
    from breaker.store import summaries

    with files.open_file(path, os.O_RDWR) as file:
        # A hook holds the lock while it writes, as this process does for its own session.
        if not lock.acquire(file, patience=0) or os.lstat(path).st_mtime >= oldest_kept:
            return False
        if (summary := summaries.of_journal(path, config.prices)).session:
            summaries.keep(project, summary)
        files.remove(journal.checkpoint_path(path))
        if os.name == "nt":
            file.close()  # Windows deletes no open file
        files.remove(path)
    return True
