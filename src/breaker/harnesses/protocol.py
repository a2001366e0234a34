"""What the hook needs of an adapter. For type checkers only: no hook imports this."""

from collections.abc import Mapping
from typing import Any, Protocol

from breaker.model.events import Event
from breaker.model.request import Request
from breaker.model.verdict import Verdict

Payload = dict[str, Any]


class Hooks(Protocol):
    """An adapter's `hooks` module."""

    def parse(self, payload: Payload, env: Mapping[str, str], now: float) -> Request | None:
        """The events in a hook's input, or None if it is of no interest."""

    def reply(self, payload: Payload, verdict: Verdict) -> Payload | None:
        """The hook's output, or None for silence. It never grants a permission."""


class Usage(Protocol):
    """An adapter's `usage` module. It needs one only if its deliveries name transcripts."""

    def read(self, line: bytes, memory: dict[str, Any]) -> list[Event]:
        """The `Spent` and `ModelSeen` events in a transcript line, and `Prompted` where a turn begins.

        Also `Compacted`, where no hook tells of it.
        `memory` is kept, as JSON, from one line of a file to the next. A broken line raises ValueError.
        """
