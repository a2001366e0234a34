"""Results kept from one run to the next, under the user's folder. The files can be deleted at any time."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from breaker import __version__
from breaker.errors import BreakerError
from breaker.model.hashes import digest
from breaker.model.records import Record, build, decode_all, encode
from breaker.spend import price_table
from breaker.store import files, journal
from breaker.store.paths import user_folder

_MAX_BYTES = 1 << 30


@dataclass(kw_only=True)
class CacheFile:
    version: str = ""
    entries: dict[str, Any] = field(default_factory=dict)


class Cache:
    """A value for each path, valid while its stamp is the same. Paths that a run does not use are dropped."""

    def __init__(self, scope: str) -> None:
        self._path = _path_of(scope)
        self._version = digest(__version__, str(journal.FORMAT), price_table.TABLE, price_table.DATE)
        self._old = self._load()
        self._new: dict[str, Any] = {}
        self._changed = False

    def earlier(self, path: str, kind: type[Record]) -> Record | None:
        """The value from the last run, valid or not; None if there is none."""
        return build(kind, self._old[path][1]) if path in self._old else None

    def get(self, path: str, stamp: str, kind: type[Record]) -> Record | None:
        if path not in self._old or self._old[path][0] != stamp:
            return None
        self._new.setdefault(path, self._old[path])
        return self.earlier(path, kind)

    def put(self, path: str, stamp: str, value: object) -> None:
        self._new[path] = stamp, value
        self._changed = True

    def save(self) -> None:
        if self._changed or self._new.keys() != self._old.keys():
            with suppress(OSError, BreakerError):  # a read-only home only costs time
                os.makedirs(user_folder(), 0o700, exist_ok=True)
                os.makedirs(os.path.dirname(self._path), 0o700, exist_ok=True)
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
                files.remove(path)


def _path_of(scope: str) -> str:
    return os.path.join(user_folder(), "cache", f"{digest(scope)}.json")


def file_stamp(*paths: str | os.PathLike[str]) -> str:
    """It differs once any of the files has changed. Raises OSError."""
    return digest(*(f"{s.st_size} {s.st_mtime_ns} {s.st_ctime_ns}" for s in map(os.stat, paths)))
