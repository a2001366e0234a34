"""What the lines of a Claude Code transcript mean."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from breaker.describe.results import text_of
from breaker.harnesses.claude import tools
from breaker.harnesses.claude.outline import Outline
from breaker.harnesses.claude.usage import spending
from breaker.harnesses.reader import Detail, Line, Reader, forget_oldest
from breaker.model import events
from breaker.model.calls import Call, Status
from breaker.model.events import Event
from breaker.model.prompts import prompted
from breaker.model.records import compact
from breaker.model.times import parse_time
from breaker.model.tokens import token_count

# User lines that Claude Code writes itself, and for which it fires no prompt hook.
_NOT_PROMPTS = ("<local-command-", "<command-name>", "<bash-", "<system-reminder>", "[Request interrupted")
_END_BYTES = 2000
"""A web search's count follows its results, this near to the end of the line."""
_USUAL_MESSAGE = b'"message":{"model"'
_USUAL_RESULT = b'"message":{"role":"user","content":[{"tool_use_id"'
_USUAL_PROGRESS = b'"type":"progress","data":{'
_SYSTEM_ERROR = re.compile(r"(?:EACCES|EPERM|EROFS|ENOSPC)\b")


def opening(line: Line, path: Path) -> events.Opened | None:
    message = line.get("message")
    if line.get("type") not in ("user", "assistant") or not (
        isinstance(message, dict) and "content" in message
    ):
        return None
    return events.Opened(
        at=parse_time(line.get("timestamp")),
        agent=_agent_of(line) if path.name.startswith("agent-") else "",
        session=str(line.get("sessionId") or path.stem),
        harness="claude",
        folder=str(line.get("cwd") or ""),
    )


def subagent_files(path: Path) -> dict[str, Path]:
    folder = path.with_suffix("") / "subagents"
    files = sorted(folder.rglob("agent-*.jsonl")) if folder.is_dir() else []
    return {file.stem.removeprefix("agent-"): file for file in files}


@dataclass
class _Reply:
    """One model message. Its results reach the hook together, after all of its attempts."""

    id: object
    at: float
    calls: list[tuple[float, Call]] = field(default_factory=list)


class ClaudeReader(Reader):
    outline_fields = Outline

    def __init__(self, path: Path, detail: Detail, memory: dict[str, Any]) -> None:
        super().__init__(path, detail, memory)
        self._replies: dict[str, _Reply] = {}
        self._results: dict[str, tuple[float, Line]] = {}
        self._overdue: dict[str, Call] = {}
        self._relayed_calls: dict[str, int] = {}
        self._usage: object = None

    def may_matter(self, raw: bytes) -> bool:
        # As Claude Code writes a line, its first inner object tells its kind, and the rest needs no search.
        inner = raw.find(b"{", 1) + 1
        if raw.endswith(_USUAL_PROGRESS, 0, inner):
            return False
        start = inner - len(b'"message":{')
        if raw.startswith(_USUAL_MESSAGE, start):
            return True
        if not raw.startswith(_USUAL_RESULT, start):
            if b'"message"' not in raw:
                return False
            if b'"assistant"' in raw or b'"tool_result"' not in raw:
                return True
        return raw.rfind(b'"searchCount"', -_END_BYTES) >= 0

    def events(self, line: Line) -> list[Event]:
        if self.detail is Detail.OUTLINE and line.get("type") == "assistant":
            return self._outline(line)
        at, agent, full = parse_time(line.get("timestamp")), _agent_of(line), self.detail is Detail.FULL
        match line.get("type"):
            case "assistant":
                spent = self._spent(line, at, agent)
                return self._tool_uses(line, at, agent) + spent if full else spent
            case "user":
                self._note_searches(line)
                found = self._tool_results(line, at, agent) if full else []
                prompt = _prompt(line, at, agent)
                return [*found, *self._close(agent), prompt] if prompt else found
            case "system" if full and line.get("subtype") == "compact_boundary":
                return [*self._close(agent), events.Compacted(at=at, agent=agent)]
            case "attachment" if full:
                match line.get("attachment"):
                    case {"type": "queued_command", "prompt": queued}:
                        return [*self._close(agent), prompted(text_of(queued), at, agent)]
            case "progress" if full and (relayed := _relayed(line)):
                return [] if _agent_of(relayed) in self._filed_apart else self.events(relayed)
        return []

    def finish(self) -> list[Event]:
        return super().finish() + [event for agent in list(self._replies) for event in self._close(agent)]

    @cached_property
    def _filed_apart(self) -> dict[str, Path]:
        return subagent_files(self.path)

    def _spent(self, line: Line, at: float, agent: str) -> list[Event]:
        """One line holds one block of a message, and the usage of the whole message so far."""
        if line.get("relayed"):
            return []  # only the subagent's own file has all of its messages
        message = line["message"]
        usage, model = message.get("usage"), str(message.get("model") or "")
        if not usage or model == "<synthetic>":
            return []
        id = str(message.get("id") or "")
        found = spending(usage, at, agent, id, model)
        spent = found[-1]
        spent.tokens.web_searches += self.memory.pop("searches", 0)
        if self.detail is not Detail.OUTLINE:
            for block in _blocks(line):
                said = compact(block["input"]) if "input" in block else block.get("text") or ""
                spent.thinking_chars += len(block.get("thinking") or "")
                spent.said_chars += len(said)
        return [*found]

    def _outline(self, line: Line) -> list[Event]:
        """A line that repeats its message's usage tells only of its calls."""
        message, self._last_line = line["message"], line
        id = message.get("id")
        for block in _blocks(line):
            if block.get("type") == "tool_use":
                self._count(str(block.get("id") or ""), str(id))
        before, self._usage = self._usage, (id, message.get("usage"))
        if id and self._usage == before and "searches" not in self.memory:
            return []
        return self._spent(line, parse_time(line.get("timestamp")), _agent_of(line))

    def _note_searches(self, line: Line) -> None:
        """WebSearch makes a request that no line records. Its searches are billed with the next message."""
        match line.get("toolUseResult"):
            case {"searchCount": count} if not line.get("relayed"):
                self.memory["searches"] = self.memory.get("searches", 0) + token_count(count)

    def _tool_uses(self, line: Line, at: float, agent: str) -> list[Event]:
        """The calls wait for the end of their reply, and this line may end the one before."""
        uses = [block for block in _blocks(line) if block.get("type") == "tool_use"]
        cwd, id = line.get("cwd") or "", line["message"].get("id") or object()
        calls = [
            tools.call(use["name"], use.get("input") or {}, cwd, str(use.get("id") or "")) for use in uses
        ]
        found = self._close(agent) if agent in self._replies and self._replies[agent].id != id else []
        reply = self._replies.setdefault(agent, _Reply(id, at))
        for call in calls:
            if line.get("relayed"):
                call.number = self._relayed_calls[agent] = self._relayed_calls.get(agent, 0) + 1
            else:
                call.number = self.calls = self.calls + 1
            reply.calls.append((at, call))
        return found

    def _tool_results(self, line: Line, at: float, agent: str) -> list[Event]:
        found: list[Event] = []
        for block in _blocks(line):
            if block.get("type") == "tool_result":
                if call := self._overdue.pop(block["tool_use_id"], None):
                    found.append(_finished(call, at, block, agent))
                else:
                    self._results[block["tool_use_id"]] = at, block
                    forget_oldest(self._results)
            elif str(block.get("text")).startswith("[Request interrupted"):
                found += [*self._close(agent), events.Interrupted(at=at, agent=agent)]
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
                forget_oldest(self._overdue)
        return attempts + outcomes


READER = ClaudeReader


def _agent_of(line: Line) -> str:
    return str(line.get("agentId") or "sidechain") if line.get("isSidechain") else ""


def _blocks(line: Line) -> list[Line]:
    content = line["message"].get("content") or []
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _relayed(progress: Line) -> Line | None:
    """The subagent's line that a `progress` record holds, if any."""
    data = progress.get("data")
    line = data.get("message") if isinstance(data, dict) else None
    if not data or not isinstance(line, dict) or progress.get("relayed"):
        return None
    outer = {"cwd": progress.get("cwd"), "timestamp": progress.get("timestamp")}
    return outer | line | {"relayed": True, "isSidechain": True, "agentId": data.get("agentId")}


def _prompt(line: Line, at: float, agent: str) -> events.Prompted | None:
    if line.get("isMeta") or line.get("isCompactSummary"):
        return None
    content = _blocks(line)
    text = "\n".join(block.get("text") or "" for block in content)
    if text.startswith(_NOT_PROMPTS) or any(block.get("type") == "tool_result" for block in content):
        return None
    if text.startswith("<command-message>"):  # a custom command, which the hook gets as it was typed
        text = f"/{_tagged(text, 'command-name').lstrip('/')} {_tagged(text, 'command-args')}".rstrip()
    prompt = prompted(text, at, agent)
    if line.get("turnOrigin") == "scheduled":
        prompt.human = False
    return prompt


def _tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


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
