"""Bringing what was written inside a linked worktree to the main checkout, which outlives it."""

import os
from pathlib import Path

from breaker.store import files

_FOLDERS = {"handoffs": "*.md", "sessions": "*.jsonl", "goals": "*.json"}
_LOGS = ("incidents.jsonl", "summaries.jsonl")
_MAX_BYTES = 1 << 30


def gather(checkout: Path, project: Path) -> None:
    """An agent may write only to its own checkout, and format 1 kept all records there."""
    if checkout == project or not os.path.isdir(state := files.locate(checkout)):
        return
    files.prepare(checkout)  # git must not see what the agent wrote
    for folder, pattern in _FOLDERS.items():
        for path in Path(files.locate(checkout, folder)).glob(pattern):
            copy, written = Path(files.prepare(project, folder), path.name), path.lstat().st_mtime_ns
            if not copy.exists() or copy.stat().st_mtime_ns < written:
                files.replace(str(copy), files.read(str(path), _MAX_BYTES) or b"")
                os.utime(copy, ns=(written, written))
    for name in _LOGS:
        if lines := files.read(os.path.join(state, name), _MAX_BYTES):
            with files.open_log(os.path.join(files.prepare(project), name)) as log:
                files.append(log, lines)
            files.remove(os.path.join(state, name))
