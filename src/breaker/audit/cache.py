"""Results kept from one run to the next, under the user's folder. The files can be deleted at any time."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from breaker import __version__
from breaker.errors import BreakerError
from breaker.model.hashes import digest
from breaker.model.records import build, decode_all, encode
from breaker.spend import price_table
from breaker.store import files, journal
from breaker.store.paths import make_user_folder, user_folder

_MAX_BYTES = 1 << 30
_FORMAT = 2
"""Raise it when a cached record changes its shape."""


@dataclass
class FileStamp:
    """It differs once the file has changed."""

    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, path: Path) -> Self:
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@dataclass(kw_only=True)
class CacheFile:
    version: str = ""
    entries: dict[str, Any] = field(default_factory=dict)


class Cache:
    """A record for each path. Paths that a run does not ask for are dropped."""

    def __init__(self, scope: str) -> None:
        self._path = _path_of(scope)
        self._version = digest(
            __version__, str(_FORMAT), str(journal.FORMAT), price_table.TABLE, price_table.DATE
        )
        self._old = self._load()
        self._new: dict[str, Any] = {}
        self._changed = False

    def get[Record](self, path: str, kind: type[Record]) -> Record | None:
        """The last run's record. It is for the caller to tell whether that still holds."""
        if path not in self._old:
            return None
        self._new.setdefault(path, self._old[path])
        return build(kind, self._old[path])

    def put(self, path: str, record: object) -> None:
        self._new[path] = record
        self._changed = True

    def save(self) -> None:
        if self._changed or self._new.keys() != self._old.keys():
            with suppress(OSError, BreakerError):  # a read-only home only costs time
                make_user_folder(self._path.parent.name)
                files.replace(self._path, encode(CacheFile(version=self._version, entries=self._new)))

    def _load(self) -> dict[str, Any]:
        with suppress(OSError, BreakerError, ValueError, TypeError):
            stored = next(decode_all([files.read(self._path, _MAX_BYTES) or b"null"], CacheFile), None)
            if stored and stored.version == self._version:
                return stored.entries
        return {}


def forget_goals(*scopes: str) -> None:
    """Delete those of these caches that hold prompt text."""
    for path in map(_path_of, scopes):
        with suppress(OSError, BreakerError):
            if b'"goal":' in (files.read(path, _MAX_BYTES) or b""):
                path.unlink(missing_ok=True)


def _path_of(scope: str) -> Path:
    return user_folder() / "cache" / f"{digest(scope)}.json"
