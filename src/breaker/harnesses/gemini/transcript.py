"""What the lines of a Gemini CLI transcript mean.

A message is written again as its calls go on. `memory` holds the latest one's `id` and time (`at`), the
characters of it that are counted (`thought`, `said`), and the id of the latest `summary`.
"""

import os
from functools import cached_property
from pathlib import Path
from typing import Any

from breaker.describe.results import summarise
from breaker.harnesses.gemini import tools
from breaker.harnesses.reader import Detail, Line, Reader, parse_line
from breaker.model import events
from breaker.model.calls import Status
from breaker.model.events import Event
from breaker.model.prompts import prompted
from breaker.model.records import WRONG_SHAPE, compact
from breaker.model.times import parse_time
from breaker.model.tokens import Tokens, token_count

_HEADER_BYTES = 1 << 16


def opening(line: Line, path: Path) -> events.Opened | None:
    if not {"sessionId", "projectHash"} <= line.keys():
        return None
    return events.Opened(
        at=parse_time(line.get("startTime")),
        agent=path.stem if line.get("kind") == "subagent" else "",
        session=str(line["sessionId"]),
        harness="gemini",
        folder=project_folder(path),
    )


def subagent_files(path: Path) -> dict[str, Path]:
    """They are in the folder named after the session."""
    try:
        if not path.is_file():
            return {}
        with path.open("rb") as file:
            folder = path.with_name(parse_line(file.readline(_HEADER_BYTES))["sessionId"])
        return {each.stem: each for each in sorted(folder.glob("*.jsonl"))}
    except (OSError, *WRONG_SHAPE):
        return {}  # the id may be no name that a folder can have


def project_folder(path: Path) -> str:
    """A transcript has only a hash of its project. The path is in a file beside `chats`."""
    try:
        return os.fsdecode((path.absolute().parent.parent / ".project_root").read_bytes()).strip()
    except OSError:
        return ""


class GeminiReader(Reader):
    def __init__(self, path: Path, detail: Detail, memory: dict[str, Any]) -> None:
        super().__init__(path, detail, memory)
        self._finished: set[str] = set()
        """The latest message's calls that have been reported."""

    def may_matter(self, raw: bytes) -> bool:
        # Most of a transcript's bytes are results.
        return b'"tokens"' in raw or (b'"user"' in raw and b'"functionResponse"' not in raw)

    def events(self, line: Line) -> list[Event]:
        at = parse_time(line.get("timestamp"))
        if at < self.memory.get("at", 0):
            return []  # history that is written again
        if line.get("type") == "user":
            return _user(line, at, self.memory)
        if line.get("type") != "gemini" or not line.get("tokens"):
            return []
        if line["id"] != self.memory.get("id"):
            self._finished.clear()
        spent = _spent(line, at, self.memory)
        found: list[Event] = [events.ModelSeen(at=at, model=spent.model), spent] if spent.model else [spent]
        if self.detail is not Detail.SPENDING:
            for entry in line.get("toolCalls") or []:
                if entry.get("result") and entry["id"] not in self._finished:
                    found += self._call(entry, at)
                    self._finished.add(entry["id"])
        return found

    @cached_property
    def _folder(self) -> str:
        return project_folder(self.path)

    def _call(self, entry: Line, began: float) -> list[Event]:
        call = tools.call(str(entry["name"]), entry.get("args") or {}, self._folder)
        response = entry["result"][0].get("functionResponse", {}).get("response", {})
        error = str(response.get("error") or "")
        if entry.get("status") == "cancelled":
            result = summarise(call, error, Status.REFUSED)
        elif error.startswith("Tool execution blocked"):
            result = summarise(call, error, Status.BLOCKED)
        else:
            result = tools.result(call, {"llmContent": error or response.get("output"), "error": error})
        call.number = self.calls = self.calls + 1
        ended = parse_time(entry.get("timestamp"))
        return [events.Attempted(at=began, call=call), events.Finished(at=ended, call=call, result=result)]


READER = GeminiReader


def _user(line: Line, at: float, memory: dict[str, Any]) -> list[Event]:
    """No hook tells of a compaction: PreCompress fires before every request."""
    content = line["content"]
    if isinstance(content, list) and any("functionResponse" in part for part in content):
        return []
    text = content if isinstance(content, str) else "\n".join(part.get("text") or "" for part in content)
    if "<state_snapshot>" in text and text.rstrip().endswith(("</state_snapshot>", "```")):
        is_new, memory["summary"] = line["id"] != memory.get("summary"), line["id"]
        return [events.Compacted(at=at)] if is_new else []
    return [] if text.startswith("<session_context>") else [prompted(text, at)]


def _spent(line: Line, at: float, memory: dict[str, Any]) -> events.Spent:
    tokens = {name: token_count(count) for name, count in line["tokens"].items()}
    cached, thinking = tokens.get("cached", 0), tokens.get("thoughts", 0)
    thought = sum(len(part.get("description") or "") for part in line.get("thoughts") or [])
    said = len(str(line.get("content") or ""))
    said += sum(len(compact(call.get("args"))) for call in line.get("toolCalls") or [])
    before = dict(memory) if memory.get("id") == line["id"] else {}
    memory.update(id=line["id"], at=at, thought=thought, said=said)
    return events.Spent(
        at=at,
        message=str(line["id"]),
        model=str(line.get("model") or ""),
        tokens=Tokens(
            input=max(tokens.get("input", 0) - cached, 0) + tokens.get("tool", 0),
            output=tokens.get("output", 0) + thinking,
            cache_read=cached,
            thinking=thinking,
        ),
        thinking_chars=max(thought - before.get("thought", 0), 0),
        said_chars=max(said - before.get("said", 0), 0),
    )
