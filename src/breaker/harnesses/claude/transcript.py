"""A Claude Code transcript, as the events that the hooks would have sent, in their order."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from breaker.describe.results import text_of
from breaker.harnesses.claude import setup, tools, usage
from breaker.harnesses.transcripts import Line, is_within, recorded_folder
from breaker.model import events
from breaker.model.calls import Call, Status
from breaker.model.events import Event
from breaker.model.prompts import prompted
from breaker.model.times import parse_time

_MAX_UNMATCHED = 256
_MAX_FOLDER_NAME = 200
_SYSTEM_ERROR = re.compile(r"(?:EACCES|EPERM|EROFS|ENOSPC)\b")


def opening(line: Line, path: Path) -> events.Opened | None:
    message = line.get("message")
    if line.get("type") not in ("user", "assistant") or not (
        isinstance(message, dict) and "content" in message
    ):
        return None
    return events.Opened(
        at=parse_time(line.get("timestamp")),
        agent=usage.agent_of(line) if path.name.startswith("agent-") else "",
        session=str(line.get("sessionId") or path.stem),
        harness="claude",
        folder=str(line.get("cwd") or ""),
    )


def usual_files(project: Path | None) -> list[Path]:
    root = Path(setup.user_folder(), "projects")
    if project is None:
        return sorted(root.glob("*/*.jsonl"))
    # Folders are named after the launch folder, but `a/b` and `a-b` get the same name.
    names = {re.sub(r"[^A-Za-z0-9]", "-", each) for each in (str(project), os.path.realpath(project))}
    found = {path for name in names for path in root.glob(f"{name[:_MAX_FOLDER_NAME]}*/*.jsonl")}
    return sorted(path for path in found if is_within(recorded_folder(path), project))


def subagent_files(path: Path) -> dict[str, Path]:
    files = sorted((path.with_suffix("") / "subagents").rglob("agent-*.jsonl"))
    return {file.stem.removeprefix("agent-"): file for file in files}


@dataclass
class _Reply:
    """One model message. Its results reach the hook together, after all of its attempts."""

    id: object
    at: float
    calls: list[tuple[float, Call]] = field(default_factory=list)


class Reader:
    def __init__(self, path: Path) -> None:
        self._filed_apart = subagent_files(path)
        self._replies: dict[str, _Reply] = {}
        self._results: dict[str, tuple[float, Line]] = {}
        self._overdue: dict[str, Call] = {}
        self._counts: dict[str, int] = {}

    @property
    def calls(self) -> int:
        return self._counts.get("", 0)

    def read(self, line: Line) -> list[Event]:
        if (relayed := usage.unwrap(line)) is line:
            return self._read(line, numbering="")
        if (agent := usage.agent_of(relayed)) in self._filed_apart:
            return []
        return self._read({"cwd": line.get("cwd"), **relayed}, numbering=agent)

    def finish(self) -> list[Event]:
        return [event for agent in list(self._replies) for event in self._close(agent)]

    def _read(self, line: Line, numbering: str) -> list[Event]:
        at, agent = parse_time(line.get("timestamp")), usage.agent_of(line)
        match line:
            case {"type": "assistant"}:
                return self._assistant(line, at, agent, numbering)
            case {"type": "user"}:
                return self._user(line, at, agent)
            case {"type": "system", "subtype": "compact_boundary"}:
                return [*self._close(agent), events.Compacted(at=at, agent=agent)]
            case {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt}}:
                return [*self._close(agent), prompted(text_of(prompt), at, agent)]
        return []

    def _assistant(self, line: Line, at: float, agent: str, numbering: str) -> list[Event]:
        spent, id = usage.spent(line), line["message"].get("id") or object()
        calls = [
            tools.call(
                block["name"], block.get("input") or {}, line.get("cwd") or "", str(block.get("id") or "")
            )
            for block in usage.blocks(line)
            if block.get("type") == "tool_use"
        ]
        found = self._close(agent) if agent in self._replies and self._replies[agent].id != id else []
        reply = self._replies.setdefault(agent, _Reply(id, at))
        for call in calls:
            call.number = self._counts[numbering] = self._counts.get(numbering, 0) + 1
            reply.calls.append((at, call))
        return [*found, spent] if spent else found

    def _user(self, line: Line, at: float, agent: str) -> list[Event]:
        found: list[Event] = []
        for block in usage.blocks(line):
            if block.get("type") == "tool_result":
                if call := self._overdue.pop(block["tool_use_id"], None):
                    found.append(_finished(call, at, block, agent))
                else:
                    self._results[block["tool_use_id"]] = at, block
                    _limit(self._results)
            elif str(block.get("text")).startswith("[Request interrupted"):
                found += [*self._close(agent), events.Interrupted(at=at, agent=agent)]
        if prompt := usage.prompt(line):
            found += [*self._close(agent), prompt]
        return found

    def _close(self, agent: str) -> list[Event]:
        if not (reply := self._replies.pop(agent, None)):
            return []
        if not reply.calls:
            return [events.Stopped(at=reply.at, agent=agent)]
        attempts: list[Event] = []
        outcomes: list[Event] = []
        for at, call in reply.calls:
            finished_at, block = self._results.pop(call.id, (at, {}))
            if block:
                outcomes.append(_finished(call, finished_at, block, agent))
            if not _was_rejected(call, block):
                attempts.append(events.Attempted(at=at, agent=agent, call=call, batched=True))
            if not block:
                self._overdue[call.id] = call
                _limit(self._overdue)
        return attempts + outcomes


reader = Reader


def _finished(call: Call, at: float, block: Line, agent: str) -> events.Finished:
    result = tools.result(call, block.get("content"), is_error=bool(block.get("is_error")))
    return events.Finished(at=at, agent=agent, call=call, result=result)


def _was_rejected(call: Call, block: Line) -> bool:
    """Whether such a call is turned down before PreToolUse. Older versions did not tag an Edit's error."""
    text = text_of(block.get("content"))
    if text.startswith(tools.REJECTED):
        return True
    failed_edit = call.tool in ("Edit", "MultiEdit") and bool(block.get("is_error"))
    return failed_edit and tools.result(call, text).status == Status.OK and not _SYSTEM_ERROR.match(text)


def _limit(unmatched: dict[str, Call] | dict[str, tuple[float, Line]]) -> None:
    if len(unmatched) > _MAX_UNMATCHED:
        del unmatched[next(iter(unmatched))]
