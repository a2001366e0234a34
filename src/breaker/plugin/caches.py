"""Clearing out what earlier versions of the plugin, and past projects, left in its data folder."""

import shutil
import time
from pathlib import Path

_KEPT_SECONDS = 7 * 86400


def prune(data_folder: str) -> None:
    """A cache that is still in use is made again by the next hook that wants it."""
    for pattern in "code-*", "bytecode", "settings-*", "patterns-*":
        for path in Path(data_folder).glob(pattern):
            if time.time() - path.lstat().st_mtime < _KEPT_SECONDS:
                continue
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)
