"""`~/.histori/state.sqlite`: what must stay out of reach of git, and of the agent's workspace."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from breaker.errors import BreakerError
from breaker.store.paths import make_user_folder, user_folder

NAME = "state.sqlite"
_PATIENCE_SECONDS = 5
_SCHEMA = """
CREATE TABLE IF NOT EXISTS kept (
    kind TEXT, project BLOB, value TEXT, until REAL, PRIMARY KEY (kind, project)
);
CREATE TABLE IF NOT EXISTS sessions (
    harness TEXT, id BLOB, project BLOB, folder BLOB, branch TEXT, run BLOB, usd REAL, updated REAL,
    PRIMARY KEY (harness, id, project)
);
CREATE INDEX IF NOT EXISTS sessions_by_run ON sessions (run);
CREATE TABLE IF NOT EXISTS charges (message TEXT PRIMARY KEY, at REAL, usd REAL);
CREATE INDEX IF NOT EXISTS charges_by_time ON charges (at, usd);
"""


_kept: ContextVar[list[sqlite3.Connection] | None] = ContextVar("kept", default=None)


@contextmanager
def kept_open() -> Iterator[list[sqlite3.Connection]]:
    """Within this, one connection serves every statement. Opening one costs ten times as much as a query."""
    if (kept := _kept.get()) is not None:
        yield kept
        return
    with _kept.set(kept := []):
        try:
            yield kept
        finally:
            for database in kept:
                database.close()


def query(statement: str, *values: object) -> list[Any]:
    """The rows of a SELECT. It makes no file: with none, there are no rows."""
    if not (_kept.get() or _path().exists()):
        return []
    with _connection() as database:
        return database.execute(statement, values).fetchall()


def change(statement: str, *values: object) -> int:
    """Returns how many rows it changed."""
    return change_many(statement, [values])


def change_many(statement: str, rows: Iterable[Sequence[object]]) -> int:
    with _connection() as database, database:
        return database.executemany(statement, rows).rowcount


def get(kind: str, project: Path | None) -> Any:
    """What was last `put` for a project, or with None for the user. None if nothing was."""
    rows = query("SELECT value FROM kept WHERE kind = ? AND project = ?", kind, _key(project))
    return json.loads(rows[0][0]) if rows else None


def put(kind: str, project: Path | None, value: object, until: float | None = None) -> None:
    """After `until` it may be pruned."""
    change("INSERT OR REPLACE INTO kept VALUES (?, ?, ?, ?)", kind, _key(project), json.dumps(value), until)


def drop(prefix: str, project: Path) -> None:
    change("DELETE FROM kept WHERE kind LIKE ? AND project = ?", f"{prefix}%", _key(project))


def claim(kind: str, now: float, until: float) -> bool:
    """True for just one caller, until that time."""
    statement = (
        "INSERT INTO kept VALUES (?, ?, 'true', ?) "
        "ON CONFLICT (kind, project) DO UPDATE SET until = excluded.until WHERE until < ?"
    )
    return change(statement, kind, _key(None), until, now) > 0


def _key(project: Path | None) -> bytes:
    """Bytes, as a path need not be valid text."""
    return os.fsencode(os.path.realpath(project)) if project else b""


def _path() -> Path:
    return user_folder() / NAME


@contextmanager
def _connection() -> Iterator[sqlite3.Connection]:
    try:
        with kept_open() as kept:
            if not kept:
                kept.append(_connect())
            yield kept[0]
    except sqlite3.OperationalError as error:
        raise BreakerError(f"Cannot use {_path()}: {error}. Check its permissions and the disk.") from None
    except sqlite3.DatabaseError as error:
        raise BreakerError(f"{_path()} is damaged ({error}). Delete it, and run `breaker init`.") from None


def _connect() -> sqlite3.Connection:
    if not (path := _path()).exists():
        make_user_folder()
        path.touch(0o600)
    database = sqlite3.connect(path, timeout=_PATIENCE_SECONDS, isolation_level="IMMEDIATE")
    try:
        database.executescript(f"PRAGMA synchronous = NORMAL; {_SCHEMA}")
    except sqlite3.Error:
        database.close()
        raise
    return database
