"""Opening any harness's transcript as a stream of the events that its hooks would have sent."""

import heapq
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from breaker import harnesses
from breaker.errors import BreakerError
from breaker.harnesses import fast_json
from breaker.harnesses.reader import Detail, Line
from breaker.model.events import Event, Opened
from breaker.model.records import WRONG_SHAPE
from breaker.model.times import parse_time
lazy from breaker.harnesses.presence import setup

READABLE = harnesses.having("transcript")
_LINES_TO_RECOGNISE = 200
_BATCH_BYTES = 1 << 17


class NotATranscript(BreakerError):
    pass


class Transcript:
    """Raises NotATranscript or OSError. The counts are final after `events`."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.broken = self.bytes_read = self.calls = 0
        self.counted: dict[object, str] = {}
        """The readers' together. A subagent's call can be both inline and in its own file."""
        self.first_at = 0.0
        """The first time in the file. A fork's copies keep theirs, but a line of its own may come before."""
        self.opened = self._recognise()

    @property
    def harness(self) -> str:
        return self.opened.harness

    def subagent_files(self) -> dict[str, Path]:
        return harnesses.transcript(self.harness).subagent_files(self.path)

    def events(self, detail: Detail = Detail.FULL, *, subagents: bool = True) -> Iterator[Event]:
        """`Opened`, then the rest. Each file numbers its own calls.

        In full, subagents' files are merged in by time. Otherwise they follow the session's own.
        """
        files = {"": self.path} | (self.subagent_files() if subagents else {})
        streams = [self._events(path, agent, detail) for agent, path in files.items()]
        rest = heapq.merge(*streams, key=lambda event: event.at) if detail is Detail.FULL else chain(*streams)
        return chain([self.opened], rest)

    def _first_lines(self) -> Iterator[Line]:
        """The sound lines at the top of the session's own file."""
        with self.path.open("rb") as file:
            for raw in islice(file, _LINES_TO_RECOGNISE):
                with suppress(*WRONG_SHAPE):
                    yield fast_json.parser()(raw)

    def _recognise(self) -> Opened:
        for line in self._first_lines():
            self.first_at = self.first_at or parse_time(line.get("timestamp"))
            for name in READABLE:
                if opened := harnesses.transcript(name).opening(line, self.path):
                    return opened
        *others, last = (setup(name).TITLE for name in READABLE)
        raise NotATranscript(f"{self.path} is not a {', '.join(others)} or {last} transcript.")

    def _events(self, path: Path, agent: str, detail: Detail) -> Iterator[Event]:
        reader = harnesses.transcript(self.harness).READER(path, detail, {})
        parse = fast_json.parser(reader.outline_fields if detail is Detail.OUTLINE else dict)
        for batch, size in _batches(path):
            self.bytes_read += size
            yield from self._of_agent(reader.read_all(batch, parse), agent)
        yield from self._of_agent(reader.finish(), agent)
        self.broken += reader.broken
        self.counted |= reader.counted
        if path == self.path:
            self.calls = reader.calls

    def _of_agent(self, found: list[Event], agent: str) -> list[Event]:
        for event in found if agent or self.opened.agent else []:
            event.agent = agent or event.agent or self.opened.agent
        return found


def usual_files(project: Path | None = None) -> list[Path]:
    """Every harness's main transcripts for a project, or for all projects."""
    return [
        path for name in harnesses.having("history") for path in harnesses.history(name).usual_files(project)
    ]


def is_within(folder: str, project: Path) -> bool:
    if not folder or "\0" in folder:
        return False
    return Path(os.path.realpath(folder)).is_relative_to(os.path.realpath(project))


def recorded_folder(path: Path) -> str:
    """Where the session ran; empty if the file does not say."""
    try:
        return Transcript(path).opened.folder
    except NotATranscript, OSError:
        return ""


def _batches(path: Path) -> Iterator[tuple[list[bytes], int]]:
    """Lines, with their size.

    The file is closed between batches: a session can have more subagents than a process has handles.
    """
    offset, size = 0, _BATCH_BYTES
    while size >= _BATCH_BYTES:
        with open(path, "rb", buffering=_BATCH_BYTES) as file:
            file.seek(offset)
            batch = file.readlines(_BATCH_BYTES)
            size = file.tell() - offset
        offset += size
        yield batch, size
