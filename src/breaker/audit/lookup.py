"""Finding a project's sessions from the start of an id, and shortening ids so that they can be typed."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise, takewhile
from operator import eq
from pathlib import Path

from breaker.audit.places import every_project
from breaker.errors import BreakerError
from breaker.model.events import Opened
from breaker.model.hashes import digest
from breaker.model.wording import quote
from breaker.store import files, journal

_SHORT_ID = 8
_KEPT_WHOLE = 16
_TIME = re.compile("[0-9a-f]{8}-[0-9a-f]{4}(?=-7)")
"""A UUID of version 7, as Codex has them, starts with the time. Its first 8 digits last for a minute."""
_HASHED_CHARS = len(digest(""))
_CHOICES_SHOWN = 4


def by_prefix(prefix: str, ids: Iterable[str]) -> str:
    """The one id that is, or starts with, `prefix`."""
    matches = sorted({each for each in ids if prefix and each.startswith(prefix)})
    if not matches:
        raise BreakerError(
            f"No session's id starts with '{quote(prefix)}'. `breaker sessions --all` lists them."
        )
    if len(matches) > 1 and prefix not in matches:
        choices = ", ".join(map(quote, list(short_ids(matches).values())[:_CHOICES_SHOWN]))
        more = ", …" if len(matches) > _CHOICES_SHOWN else ""
        raise BreakerError(
            f"{len(matches):,} sessions start with '{quote(prefix)}': {choices}{more}. Give more of the id."
        )
    return matches[0]


def short_id(id: str) -> str:
    """A name that a person chose, such as a Tracker's, stays whole."""
    if len(id) <= _KEPT_WHOLE:
        return id
    return time[0] if (time := _TIME.match(id)) else id[:_SHORT_ID]


def short_ids(ids: Iterable[str], *projects: Path) -> dict[str, str]:
    """Each `short_id`, or as much more as tells it from the others, and from these projects' sessions."""
    wanted = set(ids)
    starts = {each[:_SHORT_ID] for each in wanted}
    rivals = {each for project in projects for each in _journal_ids(project) if each[:_SHORT_ID] in starts}
    lengths = {each: len(short_id(each)) for each in sorted(wanted | rivals)}
    for pair in pairwise(list(lengths)):
        shared = sum(takewhile(bool, map(eq, *pair, strict=False)))
        for each in pair:
            lengths[each] = max(lengths[each], shared + 1)
    return {each: each[:length] for each, length in lengths.items() if each in wanted}


def name_of(id: str, project: Path) -> str:
    """One session's short id, fit to print."""
    return quote(short_ids([id], project)[id])


def _journal_ids(project: Path) -> Iterator[str]:
    with suppress(OSError, BreakerError), os.scandir(files.locate(project, journal.FOLDER)) as entries:
        yield from (_id_in(entry.name) for entry in entries if entry.name.endswith(journal.SUFFIX))


def _id_in(file_name: str) -> str:
    """Or its hash, if the id is not fit for a file's name."""
    return file_name.removesuffix(journal.SUFFIX).partition(".")[2]


def header(path: Path) -> Opened | None:
    """Whose journal this is; None if it is empty."""
    first = next(journal.read(path), None)
    if first is None or isinstance(first, Opened):
        return first
    harness, _, session = Path(path).name.removesuffix(journal.SUFFIX).partition(".")
    return Opened(at=first.at, harness=harness, session=session)  # its first line was torn


def sessions(project: Path, prefix: str = "") -> list[Opened]:
    """The project's sessions whose ids start so, the one active last first."""

    def may_fit(file_name: str) -> bool:
        return (id := _id_in(file_name)).startswith(prefix) or len(id) == _HASHED_CHARS

    headers = map(header, journal.paths(project, named=may_fit))
    return [opened for opened in headers if opened and opened.session.startswith(prefix)]


def find_session(project: Path, prefix: str) -> Opened:
    known = {opened.session: opened for opened in reversed(sessions(project, prefix))}
    return known[by_prefix(prefix, known)]


def project_with(prefix: str, current: Path) -> Path:
    """Where to look for a session: here if any fits, else in the project that has it.

    So an id from any list can be typed in any folder.
    """
    if sessions(current, prefix):
        return current
    homes: dict[str, Path] = {}
    for project in every_project(current)[1:]:
        with suppress(OSError, BreakerError):
            homes = {opened.session: project for opened in sessions(project, prefix)} | homes
    return homes[by_prefix(prefix, homes)] if homes else current
