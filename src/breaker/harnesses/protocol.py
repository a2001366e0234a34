"""The modules of an adapter. It needs `hooks`; with `transcript` and `history` it can also be audited."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Protocol

from breaker.harnesses.reader import Line, Reader
from breaker.model.events import Opened
from breaker.model.request import Request
from breaker.model.verdict import Verdict

Payload = dict[str, Any]


class Hooks(Protocol):
    """An adapter's `hooks` module."""

    def parse(self, payload: Payload, env: Mapping[str, str], now: float) -> Request | None:
        """The events in a hook's input, or None if it is of no interest."""

    def reply(self, payload: Payload, verdict: Verdict) -> Payload | None:
        """The hook's output, or None for silence. It never grants a permission."""

    def session_of_tool(self, env: Mapping[str, str]) -> str | None:
        """None unless this is the environment of an agent's tool. Then its session's id, if it says."""


class Format(Protocol):
    """An adapter's `transcript` module. The hook imports it too, if a request names transcripts."""

    READER: type[Reader]

    def opening(self, line: Line, path: Path) -> Opened | None:
        """The session that this line belongs to, if it is this harness's. A subagent's file sets `agent`."""

    def subagent_files(self, path: Path) -> dict[str, Path]:
        """The transcripts of this session's subagents, by agent. The session's own need not exist yet."""


class History(Protocol):
    """An adapter's `history` module."""

    def usual_files(self, project: Path | None) -> list[Path]:
        """The main transcripts of a project, or of all projects, where the harness keeps them."""
