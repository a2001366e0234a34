"""Finding a project's sessions from the start of an id, and shortening ids so that they can be typed."""

import os
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from breaker.errors import BreakerError
from breaker.model.events import Opened
from breaker.model.wording import quote
from breaker.store import journal

_SHORT_ID = 8
_KEPT_WHOLE = 16
_CHOICES_SHOWN = 4


def by_prefix(prefix: str, ids: Iterable[str]) -> str:
    """The one id that is, or starts with, `prefix`."""
    matches = sorted({each for each in ids if prefix and each.startswith(prefix)})
    if not matches:
        raise BreakerError(f"No session's id starts with '{quote(prefix)}'. `breaker sessions` lists them.")
    if len(matches) > 1 and prefix not in matches:
        choices = ", ".join(map(quote, list(short_ids(matches).values())[:_CHOICES_SHOWN]))
        more = ", …" if len(matches) > _CHOICES_SHOWN else ""
        raise BreakerError(
            f"{len(matches):,} sessions start with '{quote(prefix)}': {choices}{more}. Give more of the id."
        )
    return matches[0]


def short_id(id: str) -> str:
    """A name that a person chose, such as a Tracker's, stays whole."""
    return id if len(id) <= _KEPT_WHOLE else id[:_SHORT_ID]


def short_ids(ids: Iterable[str]) -> dict[str, str]:
    """Each `short_id`, or as much more as tells it apart: Codex ids start with the time."""
    lengths = {each: len(short_id(each)) for each in sorted(ids)}
    for pair in pairwise(list(lengths)):
        for each in pair:
            lengths[each] = max(lengths[each], len(os.path.commonprefix(pair)) + 1)  # noqa: RUF071
    return {each: each[:length] for each, length in lengths.items()}


def header(path: Path) -> Opened | None:
    """Whose journal this is; None if it is empty."""
    first = next(journal.read(path), None)
    if first is None or isinstance(first, Opened):
        return first
    harness, _, session = Path(path).name.removesuffix(journal.SUFFIX).partition(".")
    return Opened(at=first.at, harness=harness, session=session)  # its first line was torn


def sessions(project: Path) -> list[Opened]:
    """The project's sessions, the one active last first."""
    return [opened for path in journal.paths(project) if (opened := header(path))]


def find_session(project: Path, prefix: str) -> Opened:
    known = {opened.session: opened for opened in reversed(sessions(project))}
    return known[by_prefix(prefix, known)]
