"""Reading what has been spent since the last hook, from the new bytes of the transcripts."""

import stat
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from breaker import harnesses
from breaker.harnesses.reader import Detail
from breaker.model.events import Compacted, Event, Prompted, Spent, Started, TranscriptPosition
from breaker.model.request import Request
from breaker.state.session import Session

MAX_LINE_BYTES = 1 << 23


def read_new(request: Request, session: Session) -> list[Event]:
    if any(isinstance(event, Started) and event.source == "fork" for event in request.events):
        return []  # nothing is the fork's own yet
    found: list[Event] = []
    for agent, path in request.transcripts.items():
        try:
            found += _read_file(request.harness, agent, path, session)
        except OSError:
            continue  # not written yet, or never
    # Hooks can be installed in the middle of a session, and transcripts are written late.
    prompts = [event for event in found if isinstance(event, Prompted) and event.human and not event.agent]
    earlier = bool(prompts)
    for event in found:
        if isinstance(event, Spent) and prompts:
            event.past_turn = 0 < event.at < prompts[-1].at if event.agent else earlier
        earlier = earlier and event is not prompts[-1]
    return [event for event in found if not isinstance(event, Prompted)]


def _read_file(harness: str, agent: str, path: str, session: Session) -> list[Event]:
    status = Path(path).stat()
    old = session.positions.get(agent) or TranscriptPosition(path=path)
    if not stat.S_ISREG(status.st_mode) or (old.path, old.offset) == (path, status.st_size):
        return []
    # A fork begins with copies of its parent's messages, and a replaced file with those already counted.
    counted_until = session.forked_at
    if agent and agent not in session.positions:
        if status.st_mtime <= session.unmarked_until:
            return []
        counted_until = max(counted_until, session.unmarked_until)
    position = replace(old, agent=agent, path=path, modified=status.st_mtime)
    if old.path != path or old.offset > status.st_size or not _starts_line(Path(path), old.offset):
        position.offset, position.memory, counted_until = 0, {}, max(counted_until, old.until)
    found: list[Event] = []
    for event in _events(harness, position):
        if not (isinstance(event, Spent | Compacted) and 0 < event.at <= counted_until):
            event.agent = agent or event.agent
            position.until = max(position.until, event.at)
            found.append(event)
    return [*found, position]


def _starts_line(path: Path, offset: int) -> bool:
    if not offset:
        return True
    with path.open("rb", buffering=0) as file:
        file.seek(offset - 1)
        return file.read(1) == b"\n"


def _events(harness: str, position: TranscriptPosition) -> Iterator[Event]:
    """The events in the whole lines after the position, which moves along."""
    reader = harnesses.transcript(harness).READER(Path(position.path), Detail.SPENDING, position.memory)
    with reader.path.open("rb") as file:
        file.seek(position.offset)
        while line := file.readline(MAX_LINE_BYTES):
            # Any other is still being written, or is the first part of a line that is too long.
            if line.endswith(b"\n"):
                position.offset = file.tell()
                yield from reader.read(line)
