"""Choosing incidents from `incidents.jsonl`, and folding the repeats of an episode."""

import heapq
import json
import mmap
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from operator import attrgetter
from pathlib import Path

from breaker.errors import BreakerError
from breaker.harnesses.reader import parse_line
from breaker.model.episodes import group
from breaker.model.incidents import NAMES, Action
from breaker.model.records import WRONG_SHAPE
from breaker.model.times import parse_time
from breaker.model.wording import quote
from breaker.store import files, logs

# Hooks run at once and clocks go back, so the log is only nearly in order of time.
_OUT_OF_ORDER = 200
# The log is never pruned, so it is read only as far as the episodes that are wanted can well reach.
_READ_PER_EPISODE = 15
_READ_BEYOND = 60
_POLL_SECONDS = 0.3


@dataclass(kw_only=True)
class Logged:
    entry: dict[str, object]
    """The line as it is stored."""
    project: Path
    at: float
    harness: str
    session: str
    agent: str
    detector: str
    action: str
    episode: str
    call: int
    fact: str
    calls: list[int]
    excerpt: str

    @property
    def trouble(self) -> tuple[str, str, str]:
        """The log holds many sessions, whose troubles are their own."""
        return self.harness, self.session, self.episode


@dataclass(kw_only=True)
class Episode:
    incidents: list[Logged]
    """Newest first."""
    partial: bool = False
    """It may have older incidents than were read."""

    @property
    def last(self) -> Logged:
        return self.incidents[0]


@dataclass(kw_only=True)
class Filter:
    session: str = ""
    """The start of an id."""
    detectors: list[str] = field(default_factory=list)
    since: float = 0.0

    def admits(self, incident: Logged) -> bool:
        return (
            incident.session.startswith(self.session)
            and incident.at >= self.since
            and (not self.detectors or incident.detector in self.detectors)
        )


def parse_detector(text: str) -> str:
    """From "D2", "d2" or "repeated-failure"."""
    for code, name in NAMES.items():
        if text.strip().lower().replace("-", " ") in (code.lower(), name):
            return code
    choices = ", ".join(f"{code} ({name})" for code, name in NAMES.items())
    raise BreakerError(f"There is no detector '{quote(text, 40)}'. Choose from {choices}.")


def log_path(project: Path) -> Path:
    return files.locate(project) / logs.INCIDENTS


def newest(project: Path, wanted: Filter) -> Iterator[Logged]:
    # Parsing is what takes the time, so only lines that can match are looked at.
    if wanted.session.isascii() and wanted.session:
        lines = _lines_holding(log_path(project), json.dumps(wanted.session)[:-1].encode())
    elif len(wanted.detectors) == 1:
        lines = _lines_holding(log_path(project), json.dumps(wanted.detectors[0]).encode())
    else:
        lines = files.lines_backwards(log_path(project))
    too_old = 0
    for incident in _parsed(lines, project):
        too_old = too_old + 1 if incident.at < wanted.since else 0
        if too_old > _OUT_OF_ORDER:
            return
        if wanted.admits(incident):
            yield incident


def latest_episodes(projects: list[Path], wanted: Filter, limit: int) -> tuple[list[Episode], bool]:
    """Up to `limit` episodes (0 for all), newest first, and whether there are older incidents."""
    found = [_latest_episodes(project, wanted, limit) for project in _readable(projects)]
    merged = list(heapq.merge(*(each for each, _ in found), key=attrgetter("last.at"), reverse=True))
    return merged[: limit or None], any(more for _, more in found) or 0 < limit < len(merged)


def last_halt(project: Path, session: str) -> Logged | None:
    """Of the session with this whole id."""
    own = (each for each in newest(project, Filter(session=session)) if each.session == session)
    return next((each for each in own if each.action == Action.HALT), None)


def _readable(projects: list[Path]) -> list[Path]:
    """A fault in the first is an error. The others may be on a disk that is gone, or be another user's."""
    found = projects[:1]
    for project in projects[1:]:
        with suppress(OSError, BreakerError), files.open_file(log_path(project), os.O_RDONLY):
            found.append(project)
    return found


def _latest_episodes(project: Path, wanted: Filter, limit: int) -> tuple[list[Episode], bool]:
    unread = newest(project, wanted)
    enough = min(limit * _READ_PER_EPISODE + _READ_BEYOND, sys.maxsize) if limit else None
    read = list(islice(unread, enough))[::-1]
    has_older = next(unread, None) is not None
    groups = group(range(len(read)), lambda index: read[index])
    episodes = [
        Episode(
            incidents=[read[index] for index in reversed(indexes)],
            partial=has_older and indexes[0] + 1 < _READ_PER_EPISODE,
        )
        for indexes in sorted(groups, key=max, reverse=True)
    ]
    return episodes[: limit or None], has_older or 0 < limit < len(episodes)


def latest(projects: list[Path], wanted: Filter, limit: int) -> Iterable[Logged]:
    """Up to `limit` incidents (0 for all), oldest first."""
    projects, by_time = _readable(projects), attrgetter("at")
    if not limit:
        return heapq.merge(*(_oldest(project, wanted) for project in projects), key=by_time)
    merged = heapq.merge(*(newest(project, wanted) for project in projects), key=by_time, reverse=True)
    return list(islice(merged, min(limit, sys.maxsize)))[::-1]


def follow(followers: list[Follower]) -> Iterator[Logged]:
    while followers:
        for follower in followers:
            yield from follower.poll()
        time.sleep(_POLL_SECONDS)


class Follower:
    """The incidents that are written from now on, also to a log that is deleted and begun again."""

    def __init__(self, project: Path, wanted: Filter) -> None:
        self._project, self._path, self._wanted = project, log_path(project), wanted
        self._offset = self._path.stat().st_size if self._path.exists() else 0

    def poll(self) -> list[Logged]:
        try:
            with files.open_file(self._path, os.O_RDONLY) as file:
                if file.seek(0, os.SEEK_END) < self._offset:
                    self._offset = 0
                lines = [line for line in files.lines(file, self._offset) if line.endswith(b"\n")]
        except FileNotFoundError:
            self._offset, lines = 0, []
        self._offset += sum(map(len, lines))
        return list(filter(self._wanted.admits, _parsed(lines, self._project)))


def _lines_holding(path: Path, text: bytes) -> Iterator[bytes]:
    """Newest first."""
    if not os.path.lexists(path):
        return
    with files.open_file(path, os.O_RDONLY) as file:
        if end := file.seek(0, os.SEEK_END):
            with mmap.mmap(file.fileno(), end, access=mmap.ACCESS_READ) as log:
                while (found := log.rfind(text, 0, end)) >= 0:
                    log.seek(end := log.rfind(b"\n", 0, found) + 1)
                    yield log.readline()


def _oldest(project: Path, wanted: Filter) -> Iterator[Logged]:
    if os.path.lexists(path := log_path(project)):
        with files.open_file(path, os.O_RDONLY) as file:
            yield from filter(wanted.admits, _parsed(files.lines(file), project))


def _parsed(lines: Iterable[bytes], project: Path) -> Iterator[Logged]:
    return filter(None, (_parse(line, project) for line in lines))


def _parse(line: bytes, project: Path) -> Logged | None:
    """None for a line that is torn, or is no incident."""
    try:
        entry = parse_line(line)
        evidence = entry.get("evidence") or {}
        return Logged(
            entry=entry,
            project=project,
            at=parse_time(entry["time"]),
            harness=str(entry.get("harness", "")),
            session=str(entry["session"]),
            agent=str(entry.get("agent", "")),
            detector=str(entry["detector"]),
            action=str(entry["action"]),
            episode=str(entry.get("episode", "")),
            call=int(entry.get("call", 0)),
            fact=str(evidence.get("fact") or entry.get("reason", "")),
            calls=list(map(int, evidence.get("calls", ()))),
            excerpt=str(evidence.get("excerpt", "")),
        )
    except WRONG_SHAPE:
        return None
