"""The two logs that people read: `incidents.jsonl`, and `errors.jsonl` for the hook's own failures."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from breaker.errors import BreakerError
from breaker.model.events import Incident
from breaker.model.hashes import digest
from breaker.model.records import compact
from breaker.model.times import format_time
from breaker.model.wording import quote
from breaker.store import files
from breaker.store.paths import make_user_folder, user_folder

FORMAT = 1
INCIDENTS = "incidents.jsonl"
ERRORS = "errors.jsonl"
_MAX_ERROR_BYTES = 1 << 17
_ERRORS_KEPT = 50


def add_incidents(project: Path, harness: str, session: str, found: list[Incident]) -> None:
    _append(files.prepare(project) / INCIDENTS, [entry(harness, session, incident) for incident in found])


def entry(harness: str, session: str, incident: Incident) -> dict[str, Any]:
    evidence: dict[str, Any] = {"fact": incident.fact, "calls": incident.calls, "excerpt": incident.excerpt}
    if call := incident.denied:
        evidence["denied"] = {"tool": call.tool, "key": call.key, "label": quote(call.label, 200)}
    return {
        "format": FORMAT,
        "time": format_time(incident.at),
        "harness": harness,
        "session": session[:200],
        "agent": incident.agent,
        "call": incident.call,
        "detector": incident.detector,
        "action": incident.action,
        "episode": episode(incident),
        "reason": incident.reason,
        "evidence": evidence,
    }


def episode(incident: Incident) -> str:
    """What the lines of one stretch of trouble have in common."""
    return f"{incident.detector} {digest(repr(incident.trouble))}"


def incidents(project: Path) -> Iterator[dict[str, Any]]:
    """Newest first, read only as far as they are asked for."""
    return _entries(files.locate(project) / INCIDENTS)


def explain(error: BaseException) -> str:
    return quote(str(error) if isinstance(error, BreakerError) else f"{type(error).__name__}: {error}", 500)


def add_error(project: Path, harness: str, session: str, error: BaseException, now: float) -> bool:
    """Record a failure, unless it is the same again in this session. Returns whether it was new."""
    entry = {
        "project": str(project),
        "harness": harness,
        "session": session[:200],
        "error": explain(error),
    }
    if any(entry.items() <= earlier.items() for earlier in errors(project)):
        return False
    entry = {"time": format_time(now), **entry}
    try:
        _append_error(files.prepare(project) / ERRORS, entry)
    except OSError, BreakerError:
        make_user_folder()
        _append_error(user_folder() / ERRORS, entry)
    return True


def errors(project: Path) -> list[dict[str, Any]]:
    """Newest first. Those that the project's folder could not take are in the user's."""
    found = [entry for entry in _entries(user_folder() / ERRORS) if entry.get("project") == str(project)]
    with contextlib.suppress(OSError, BreakerError):
        found += [entry for entry in _entries(files.locate(project) / ERRORS) if entry not in found]
    return sorted(found, key=lambda entry: str(entry.get("time")), reverse=True)


def _append_error(path: Path, entry: dict[str, Any]) -> None:
    if _append(path, [entry]) > _MAX_ERROR_BYTES:
        files.replace(path, _encode(list(_entries(path))[_ERRORS_KEPT - 1 :: -1]))


def _append(path: Path, entries: list[dict[str, Any]]) -> int:
    """Returns the log's size."""
    with files.open_log(path) as log:
        files.append(log, _encode(entries))
        return log.tell()


def _encode(entries: list[dict[str, Any]]) -> bytes:
    return "".join(compact(entry) + "\n" for entry in entries).encode()


def _entries(path: Path) -> Iterator[dict[str, Any]]:
    for line in files.lines_backwards(path):
        try:
            entry = json.loads(line)
        except ValueError:
            continue
        if isinstance(entry, dict):
            yield entry
