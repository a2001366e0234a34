"""Which of the project's files have changed, with or without git."""

import contextlib
import hashlib
import os
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from breaker.store import git
from breaker.store.paths import STATE

# Running anything changes these, also where no .gitignore says so.
_BY_PRODUCTS = {STATE, ".git", ".hg", ".jj", ".svn", ".venv", "node_modules", "__pycache__", "nohup.out"}
_BY_PRODUCT_ENDINGS = (".log", "_cache", ".cache")
_MAX_HASHED_BYTES = 1 << 22
_LIST = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
_GIT_SECONDS = 60


class _File(NamedTuple):
    stamp: tuple[int, int, int]
    content: object


class WorkTree:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._own_output = {(status.st_dev, status.st_ino) for status in map(os.fstat, (1, 2))}
        self._files: dict[Path, _File] = {}
        self.changes()

    def changes(self) -> set[Path]:
        """Since it was last asked. Writing the same bytes again is none."""
        old, self._files = self._files, dict(self._look())
        kept = old.keys() & self._files.keys()
        edited = {path for path in kept if old[path].content != self._files[path].content}
        return edited | (old.keys() ^ self._files.keys())

    def _look(self) -> Iterator[tuple[Path, _File]]:
        for path in _paths(self.root):
            with contextlib.suppress(OSError):  # it was deleted, or cannot be read
                status = path.lstat()
                if (status.st_dev, status.st_ino) in self._own_output:
                    continue
                stamp, known = (status.st_size, status.st_mtime_ns, status.st_ctime_ns), self._files.get(path)
                yield path, known if known and known.stamp == stamp else _File(stamp, _content(path, status))


def _content(path: Path, status: os.stat_result) -> object:
    if stat.S_ISREG(status.st_mode) and status.st_size <= _MAX_HASHED_BYTES:
        return status.st_mode, hashlib.sha256(path.read_bytes()).digest()
    return status.st_mode, status.st_size, status.st_mtime_ns


def _paths(folder: Path) -> Iterator[Path]:
    """git names a submodule or a nested repository as one entry, so folders are opened in both cases."""
    for name in _names(folder):
        if any(part in _BY_PRODUCTS or part.endswith(_BY_PRODUCT_ENDINGS) for part in name.split("/")):
            continue
        path = folder / name
        if os.path.isdir(path) and not path.is_symlink():
            yield from _paths(path)
        else:
            yield path


def _names(folder: Path) -> list[str]:
    listed = git.ask(folder, *_LIST, seconds=_GIT_SECONDS) if os.path.exists(folder / ".git") else None
    if listed is not None:
        return [name for name in listed.split("\0") if name.strip("./")]
    try:
        return os.listdir(folder)
    except OSError:
        return []
