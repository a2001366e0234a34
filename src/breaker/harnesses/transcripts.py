"""Opening any harness's transcript as a stream of the events that its hooks would have sent."""

import heapq
import itertools
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

from breaker import harnesses
from breaker.errors import BreakerError
from breaker.model.events import Event, Opened
from breaker.model.records import WRONG_SHAPE

Line = dict[str, Any]

READABLE = ("claude", "codex", "gemini", "copilot")
_LINES_TO_RECOGNISE = 200


class Reader(Protocol):
    """Turns one file's lines into events, in bounded memory."""

    @property
    def calls(self) -> int:
        """The file's own tool calls so far."""

    def read(self, line: Line) -> list[Event]:
        """The events that this line completes. A line of the wrong shape may raise."""

    def finish(self) -> list[Event]:
        """The events still held back at the end of the file."""


class Format(Protocol):
    """An adapter's `transcript` module."""

    def opening(self, line: Line, path: Path) -> Opened | None:
        """The session that this line belongs to, if it is this harness's. A subagent's file sets `agent`."""

    def reader(self, path: Path) -> Reader: ...

    def usual_files(self, project: Path | None) -> list[Path]:
        """The main transcripts of a project, or of all projects, where the harness keeps them."""

    def subagent_files(self, path: Path) -> dict[str, Path]:
        """The transcripts of this session's subagents, by agent."""


class NotATranscript(BreakerError):
    pass


class Transcript:
    """Raises NotATranscript or OSError. `broken`, `bytes_read` and `calls` are final after `events`."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.broken = self.bytes_read = self.calls = 0
        self.opened = self._recognise()
        self.broken = self.bytes_read = 0

    @property
    def harness(self) -> str:
        return self.opened.harness

    def subagent_files(self) -> dict[str, Path]:
        return _format(self.harness).subagent_files(self.path)

    def events(self, *, subagents: bool = True) -> Iterator[Event]:
        """`Opened`, then the rest. Subagents' files are merged in by time; each numbers its own calls."""
        files = self.subagent_files() if subagents else {}
        yield self.opened
        streams = [self._events(path, agent) for agent, path in {"": self.path, **files}.items()]
        yield from heapq.merge(*streams, key=lambda event: event.at)

    def _recognise(self) -> Opened:
        for line in itertools.islice(self._lines(self.path), _LINES_TO_RECOGNISE):
            for name in READABLE:
                if opened := _format(name).opening(line, self.path):
                    return opened
        raise NotATranscript(
            f"{self.path} is not a Claude Code, Codex, Gemini CLI or Copilot CLI transcript."
        )

    def _events(self, path: Path, agent: str) -> Iterator[Event]:
        for event in self._read(path):
            event.agent = agent or event.agent or self.opened.agent
            yield event

    def _read(self, path: Path) -> Iterator[Event]:
        reader = _format(self.harness).reader(path)
        for line in self._lines(path):
            try:
                yield from reader.read(line)
            except WRONG_SHAPE:
                self.broken += 1
        if path == self.path:
            self.calls = reader.calls
        yield from reader.finish()

    def _lines(self, path: Path) -> Iterator[Line]:
        for raw in _raw_lines(path):
            self.bytes_read += len(raw)
            try:
                line = json.loads(raw) if raw.strip() else {}
            except ValueError:
                line = None
            if not isinstance(line, dict):
                self.broken += 1
            elif line:
                yield line


def usual_files(project: Path | None = None) -> list[Path]:
    """Every harness's main transcripts for a project, or for all projects."""
    return [path for name in READABLE for path in _format(name).usual_files(project)]


def is_within(folder: str, project: Path) -> bool:
    if not folder or "\0" in folder:
        return False
    return Path(os.path.realpath(folder)).is_relative_to(os.path.realpath(project))


def recorded_folder(path: Path) -> str:
    """Where the session ran; empty if the file does not say."""
    try:
        return Transcript(path).opened.folder
    except (NotATranscript, OSError):
        return ""


def _raw_lines(path: Path) -> Iterator[bytes]:
    """The file is closed between batches: a session can have more subagents than a process has handles."""
    offset = 0
    while True:
        with path.open("rb") as file:
            file.seek(offset)
            batch = file.readlines(1 << 16)
            offset = file.tell()
        if not batch:
            return
        yield from batch


def _format(name: str) -> Format:
    module: Format = harnesses.part(name, "transcript")
    return module
