"""Every watched session of the user's, over all projects: where it belongs, and what all of them spend."""

import os
from collections.abc import Iterable, Iterator
from itertools import batched
from pathlib import Path
from typing import NamedTuple

from breaker.model.request import Request
from breaker.store import git, user_store

DAY = 86400
_IDS_PER_QUERY = 900


class Entry(NamedTuple):
    harness: str
    id: str
    project: str
    folder: str
    """Where it was started, such as in a worktree."""
    branch: str
    run: str
    """The same for all sessions of one `breaker run`, and otherwise empty."""


class Charge(NamedTuple):
    """What one model message cost. One that is reported again, or by a fork, counts once."""

    message: str
    at: float
    usd: float


class Day(NamedTuple):
    usd: float
    frees_at: float = 0.0
    """If a cap is spent: when enough of the spending will be a day old."""


def project_of(request: Request) -> Path | None:
    """The project that this session had when it last ran in this folder, which may since be gone."""
    rows = user_store.query(
        "SELECT project FROM sessions WHERE harness = ? AND id = ? AND folder = ?",
        request.harness,
        _bytes(request.session),
        _bytes(request.folder),
    )
    return Path(os.fsdecode(rows[0][0])) if rows else None


def entries(ids: Iterable[str]) -> Iterator[Entry]:
    """Of the sessions with these ids. Of one session's, the latest comes last."""
    for some in batched(ids, _IDS_PER_QUERY, strict=False):
        rows = user_store.query(
            "SELECT harness, id, project, folder, branch, run FROM sessions "
            f"WHERE id IN ({', '.join('?' * len(some))}) ORDER BY updated",
            *map(_bytes, some),
        )
        for harness, id, project, folder, branch, run in rows:
            yield Entry(harness, _text(id), os.fsdecode(project), _text(folder), branch, _text(run))


def projects() -> list[Path]:
    return [Path(os.fsdecode(name)) for (name,) in user_store.query("SELECT DISTINCT project FROM sessions")]


def save(project: Path, request: Request, run: str, usd: float, now: float) -> None:
    user_store.change(
        "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        request.harness,
        _bytes(request.session),
        os.fsencode(project),
        _bytes(request.folder),
        git.branch(Path(request.folder)),
        _bytes(run),
        usd,
        now,
    )


def spent_by_others(run: str, request: Request) -> float:
    """The dollars of the run's other sessions."""
    rows = user_store.query(
        "SELECT usd FROM sessions WHERE run = ? AND NOT (harness = ? AND id = ?)",
        _bytes(run),
        request.harness,
        _bytes(request.session),
    )
    return sum(usd for (usd,) in rows)


def charge(charges: Iterable[Charge]) -> None:
    user_store.change_many(
        "INSERT INTO charges VALUES (?, ?, ?) "
        "ON CONFLICT (message) DO UPDATE SET usd = max(usd, excluded.usd)",
        charges,
    )


def day(now: float, cap: float | None = None) -> Day:
    """The last 24 hours."""
    rows = user_store.query("SELECT total(usd) FROM charges WHERE at > ?", now - DAY)
    usd = left = rows[0][0] if rows else 0.0
    if cap is not None and round(usd - cap, 9) >= 0:
        for at, cost in user_store.query("SELECT at, usd FROM charges WHERE at > ? ORDER BY at", now - DAY):
            if round((left := left - cost) - cap, 9) < 0:
                return Day(usd, at + DAY)
    return Day(usd)


def forget(now: float, sessions_before: float) -> None:
    user_store.change("DELETE FROM sessions WHERE updated < ?", sessions_before)
    user_store.change("DELETE FROM charges WHERE at < ?", now - 2 * DAY)
    user_store.change("DELETE FROM kept WHERE until < ?", now)


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _text(data: bytes) -> str:
    return data.decode(errors="surrogatepass")
