"""Bringing what was written inside a linked worktree to the main checkout, which outlives it."""

import os
from pathlib import Path

from breaker.store import files

_FOLDERS = {"handoffs": "*.md", "sessions": "*.jsonl", "goals": "*.json"}
_LOGS = ("incidents.jsonl", "summaries.jsonl")
_MAX_BYTES = 1 << 30


def gather(checkout: Path, project: Path) -> None:
    """An agent may write only to its own checkout, and format 1 kept all records there."""
    if checkout == project or not (state := files.locate(checkout)).is_dir():
        return
    files.prepare(checkout)  # git must not see what the agent wrote
    for folder, pattern in _FOLDERS.items():
        for path in files.locate(checkout, folder).glob(pattern):
            copy, written = files.prepare(project, folder) / path.name, path.lstat().st_mtime_ns
            if not copy.exists() or copy.stat().st_mtime_ns < written:
                files.replace(copy, files.read(path, _MAX_BYTES) or b"")
                os.utime(copy, ns=(written, written))
    for name in _LOGS:
        if lines := files.read(state / name, _MAX_BYTES):
            with files.open_log(files.prepare(project) / name) as log:
                files.append(log, lines)
            (state / name).unlink(missing_ok=True)
