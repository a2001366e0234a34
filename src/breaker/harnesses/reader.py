"""What the readers of all harnesses' transcripts share."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from enum import Enum, auto
from pathlib import Path
from typing import Any, ClassVar

from breaker.model.events import Event
from breaker.model.records import WRONG_SHAPE
from breaker.model.times import parse_time

Line = dict[str, Any]

_MAX_UNMATCHED = 256


class Detail(Enum):
    """How much a caller needs. Less is several times faster, as most lines are then not parsed."""

    SPENDING = auto()
    """For the hook: `Spent`, `ModelSeen`, `Prompted`, and `Compacted` where no hook tells of it."""
    OUTLINE = auto()
    """For audits: those, though `Spent` may count no characters. Calls are `Attempted` or only `counted`."""
    FULL = auto()
    """For replay: all that the hooks would have sent, in their order."""


class Reader(ABC):
    """Turns one file's lines into events, in bounded memory but for `counted`.

    At `Detail.SPENDING` all state is in `memory`, as JSON. A new reader that is given it goes on from there.
    """

    outline_fields: ClassVar[type] = dict
    """A TypedDict of all that `events` reads at `Detail.OUTLINE`, if that is much less than a line holds."""

    def __init__(self, path: Path, detail: Detail, memory: dict[str, Any]) -> None:
        self.path, self.detail, self.memory = path, detail, memory
        self.broken = 0
        """Lines that were torn, or of a shape that the reader does not know."""
        self.calls = 0
        """The file's own tool calls so far, at `Detail.FULL`."""
        self.counted: dict[object, str] = {}
        """At `Detail.OUTLINE`: by each call's id, the message that it follows."""
        self._last_line: Line = {}
        """An outline may give a line no event. The time of the last one still tells when the work ended."""

    def read(self, raw: bytes) -> list[Event]:
        """The events that this line completes."""
        return self.read_all([raw], parse_line)

    def read_all(self, lines: Iterable[bytes], parse: Callable[[bytes], Line]) -> list[Event]:
        """The events that these lines complete. `parse` gives what `parse_line` would."""
        found: list[Event] = []
        for raw in lines if self.detail is Detail.FULL else filter(self.may_matter, lines):
            try:
                if line := parse(raw):
                    found += self.events(line)
            except WRONG_SHAPE:
                self.broken += not raw.isspace()
        return found

    @abstractmethod
    def may_matter(self, raw: bytes) -> bool:
        """Below full detail: whether the line is worth parsing."""

    @abstractmethod
    def events(self, line: Line) -> list[Event]:
        """What the line means. One of the wrong shape may raise."""

    def finish(self) -> list[Event]:
        """The events still held back at the end of the file."""
        return [Event(at=parse_time(self._last_line.get("timestamp")))] if self._last_line else []

    def _count(self, id: str, message: str) -> None:
        self.counted[id or object()] = message


def parse_line(raw: bytes) -> Line:
    """Neither a BOM nor a stray byte in a tool's output costs the line. Raises one of `WRONG_SHAPE`."""
    line = json.loads(raw.decode(errors="surrogateescape").removeprefix("\ufeff"))
    if not isinstance(line, dict):
        raise TypeError("not a JSON object")
    return line


def forget_oldest(entries: dict[Any, Any], limit: int = _MAX_UNMATCHED) -> None:
    """Call it after each new entry: a call may never get its result, nor a result its call."""
    if len(entries) > limit:
        del entries[next(iter(entries))]
