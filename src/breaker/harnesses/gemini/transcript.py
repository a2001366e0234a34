"""A Gemini CLI transcript, as the events that its hooks would have sent."""

import json
import os
from pathlib import Path
from typing import Any

from breaker.describe.results import summarise
from breaker.harnesses.gemini import setup, tools, usage
from breaker.harnesses.transcripts import Line, is_within
from breaker.model import events
from breaker.model.calls import Status
from breaker.model.times import parse_time

_HEADER_BYTES = 1 << 16


def opening(line: Line, path: Path) -> events.Opened | None:
    if not {"sessionId", "projectHash"} <= line.keys():
        return None
    return events.Opened(
        at=parse_time(line.get("startTime")),
        agent=path.stem if line.get("kind") == "subagent" else "",
        session=str(line["sessionId"]),
        harness="gemini",
        folder=_folder(path),
    )


def usual_files(project: Path | None) -> list[Path]:
    root = Path(setup.hooks_file(None)).with_name("tmp")
    found = sorted(root.glob("*/chats/session-*.jsonl"))
    return [path for path in found if project is None or is_within(_folder(path), project)]


def subagent_files(path: Path) -> dict[str, Path]:
    """They are in the folder named after the session."""
    with path.open("rb") as file:
        try:
            folder = path.with_name(json.loads(file.readline(_HEADER_BYTES))["sessionId"])
            return {each.stem: each for each in sorted(folder.glob("*.jsonl"))}
        except (ValueError, TypeError, KeyError, OSError):
            return {}  # the id is no name that a folder can have


def _folder(path: Path) -> str:
    """A transcript has only a hash of its project. The path is in a file beside `chats`."""
    try:
        return os.fsdecode((path.absolute().parent.parent / ".project_root").read_bytes()).strip()
    except OSError:
        return ""


class Reader:
    def __init__(self, path: Path) -> None:
        self.calls = 0
        self._folder = _folder(path)
        self._memory: dict[str, Any] = {}
        self._finished: set[str] = set()
        """Calls of the latest message, which is written again as each of them goes on."""

    def read(self, line: Line) -> list[events.Event]:
        earlier = self._memory.get("id")
        found = usage.events(line, self._memory)
        if not any(isinstance(event, events.Spent) for event in found):
            return found
        if line["id"] != earlier:
            self._finished.clear()
        for entry in line.get("toolCalls") or []:
            if entry.get("result") and entry["id"] not in self._finished:
                found += self._call(entry, parse_time(line.get("timestamp")))
                self._finished.add(entry["id"])
        return found

    def finish(self) -> list[events.Event]:
        return []

    def _call(self, entry: Line, began: float) -> list[events.Event]:
        call = tools.call(str(entry["name"]), entry.get("args") or {}, self._folder)
        response = entry["result"][0].get("functionResponse", {}).get("response", {})
        error = str(response.get("error") or "")
        if entry.get("status") == Status.CANCELLED:
            result = summarise(call, error, Status.REFUSED)
        elif error.startswith("Tool execution blocked"):
            result = summarise(call, error, Status.BLOCKED)
        else:
            result = tools.result(call, {"llmContent": error or response.get("output"), "error": error})
        call.number = self.calls = self.calls + 1
        ended = parse_time(entry.get("timestamp"))
        return [events.Attempted(at=began, call=call), events.Finished(at=ended, call=call, result=result)]


reader = Reader
