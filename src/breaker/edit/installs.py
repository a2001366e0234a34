"""The settings files into which init put hooks, and from which uninstall has not taken them.

The list is in the user's folder, beyond the reach of git, so it tells hooks that were lost from hooks that
were never wanted.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from breaker.edit.drafts import write
from breaker.store.paths import user_folder


def recorded() -> set[Path]:
    """With links resolved."""
    try:
        return set(map(Path, json.loads(_file().read_bytes())))
    except OSError, ValueError, TypeError:
        return set()


def add(files: Iterable[Path]) -> None:
    _save(recorded() | {file.resolve() for file in files})


def remove(files: Iterable[Path]) -> None:
    _save(recorded() - {file.resolve() for file in files})


def _save(files: set[Path]) -> None:
    if files != recorded():
        write(_file(), json.dumps(sorted(map(str, files)), indent=2).encode(), 0o600)


def _file() -> Path:
    return user_folder() / "installs.json"
