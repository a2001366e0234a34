"""Pruning old journals, at a session's start or end and at most once a day. Their summaries are kept."""

import os
import time
from pathlib import Path

from breaker.errors import BreakerError
from breaker.features.context import Context
from breaker.model.config import Config
from breaker.model.events import Ended, Started
from breaker.store import files, journal, lock, summaries

DAY = 86400
MARK = "pruned"
PATIENCE_SECONDS = 0.1
"""No further journal is begun after this long. The next session goes on with the rest."""


def on_event(context: Context) -> None:
    if not context.saw(Started, Ended):
        return
    mark = os.path.join(files.locate(context.project), MARK)
    if os.path.lexists(mark) and abs(context.now - os.lstat(mark).st_mtime) < DAY:
        return
    deadline = time.monotonic() + PATIENCE_SECONDS
    oldest_kept = context.now - context.config.retention_days * DAY
    for path in journal.paths(context.project):
        try:
            if os.lstat(path).st_mtime >= oldest_kept:
                continue
            pruned = _prune(context.project, path, oldest_kept, context.config)
        except (FileNotFoundError, BreakerError):
            continue  # another session pruned it first, or it is a newer breaker's
        if pruned and time.monotonic() > deadline:
            return
    files.replace(mark, b"")


def _prune(project: Path, path: str, oldest_kept: float, config: Config) -> bool:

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
