"""Pruning old journals, at a session's start or end and at most once a day. Their summaries are kept."""

import os
import time
from contextlib import suppress
from pathlib import Path

from breaker.errors import BreakerError
from breaker.features.context import Context
from breaker.model.config import Config
from breaker.model.events import Ended, Started
from breaker.store import calm, checkpoints, files, journal, lock, roster
lazy from breaker.store import summaries

DAY = 86400
_USERS_DAYS = 90
MARK = "pruned"
PATIENCE_SECONDS = 0.1
"""No further journal is begun after this long. The next session goes on with the rest."""


def on_event(context: Context) -> None:
    if not context.saw(Started, Ended):
        return
    mark = files.locate(context.project) / MARK
    if os.path.lexists(mark) and abs(context.now - os.lstat(mark).st_mtime) < DAY:
        return
    deadline = time.monotonic() + PATIENCE_SECONDS
    oldest_kept = context.now - context.config.retention_days * DAY
    for path in journal.paths(context.project):
        try:
            if os.lstat(path).st_mtime >= oldest_kept:
                continue
            pruned = _prune(context.project, path, oldest_kept, context.config)
        except FileNotFoundError, BreakerError:
            continue  # another session pruned it first, or it is a newer breaker's
        if pruned and time.monotonic() > deadline:
            return
    _forget_old_sessions(context.now)
    files.replace(mark, b"")


def _prune(project: Path, path: Path, oldest_kept: float, config: Config) -> bool:
    checkpoint = checkpoints.path_of(project, path.stem)
    with checkpoints.open_file(checkpoint) as file:
        # A hook holds the lock while it writes, as this process does for its own session.
        if not lock.acquire(file, patience=0) or os.lstat(path).st_mtime >= oldest_kept:
            return False
        if (summary := summaries.of_journal(path, config.prices)).session:
            summaries.keep(project, summary)
        path.with_suffix(".checkpoint").unlink(missing_ok=True)  # where format 1 had it
        path.unlink(missing_ok=True)
    checkpoint.unlink(missing_ok=True)
    return True


def _forget_old_sessions(now: float) -> None:
    """In the user's folder, also those of projects that are gone."""
    before = now - _USERS_DAYS * DAY
    roster.forget(now, before)
    for path in (*checkpoints.folder().glob("*"), *calm.folder().glob("*")):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < before:
                path.unlink()
