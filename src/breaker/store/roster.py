"""Every session of the user's, over all projects: where it belongs, and what it has spent."""

import os
from pathlib import Path

from breaker.model.request import Request
from breaker.store import user_store


def project_of(request: Request) -> Path | None:
    """The project that this session had when it last ran in this folder, which may since be gone."""
    rows = user_store.query(
        "SELECT project FROM sessions WHERE harness = ? AND id = ? AND folder = ?",
        request.harness,
        _bytes(request.session),
        _bytes(request.folder),
    )
    return Path(os.fsdecode(rows[0][0])) if rows else None


def save(project: Path, request: Request, run: str, usd: float, now: float) -> None:
    user_store.change(
        "INSERT OR REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?)",
        request.harness,
        _bytes(request.session),
        os.fsencode(project),
        _bytes(request.folder),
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


def forget(before: float) -> None:
    user_store.change("DELETE FROM sessions WHERE updated < ?", before)


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
