"""What the lines of Copilot CLI's `events.jsonl` mean."""

from pathlib import Path
from typing import Any

from breaker.harnesses.copilot import tools
from breaker.harnesses.reader import Detail, Line, Reader, forget_oldest
from breaker.model import events
from breaker.model.calls import Call, Result
from breaker.model.events import Event
from breaker.model.prompts import prompted
from breaker.model.times import parse_time
from breaker.model.tokens import Tokens, token_count

_SPENDING_MARKS = (b'"session.usage_record"', b'"session.compaction_complete"', b'"user.message"')
_NAMES_IN_HOOKS = {
    "bash": "Bash",
    "view": "Read",
    "create": "Write",
    "edit": "Edit",
    "apply_patch": "Edit",
    "grep": "Grep",
    "glob": "Glob",
    "task": "Agent",
}


def opening(line: Line, path: Path) -> events.Opened | None:
    match line:
        case {"type": "session.start", "data": {"sessionId": str(session), "context": {"cwd": str(folder)}}}:
            at = parse_time(line.get("timestamp"))
            return events.Opened(at=at, session=session, harness="copilot", folder=folder)
    return None


def subagent_files(path: Path) -> dict[str, Path]:
    """None: subagents write to the session's file."""
    return {}


class CopilotReader(Reader):
    def __init__(self, path: Path, detail: Detail, memory: dict[str, Any]) -> None:
        super().__init__(path, detail, memory)
        self._folder = ""
        self._running: dict[str, Call] = {}

    def may_matter(self, raw: bytes) -> bool:
        return self.detail is Detail.OUTLINE or any(mark in raw for mark in _SPENDING_MARKS)

    def events(self, line: Line) -> list[Event]:
        agent = str(line.get("agentId") or "")
        found = self._meaning(line, agent)
        for event in found:
            event.at, event.agent = parse_time(line.get("timestamp")), agent
        return found

    def _meaning(self, line: Line, agent: str) -> list[Event]:
        data = line["data"]
        match line["type"]:
            case "session.start":
                self._folder = str(data["context"]["cwd"])
            case "session.usage_record":
                spent = _spent(data["usage"], line["id"])
                window = token_count(data["usage"].get("maxPromptTokens"))
                return [events.ModelSeen(model=spent.model, window=window), spent]
            case "session.compaction_complete":
                usage = data.get("compactionTokensUsed")
                cost: list[Event] = [_spent(usage, line["id"], summed=True)] if usage else []
                # PreCompact will not do: compaction runs in the background, and may come to nothing.
                return [*cost, events.Compacted()] if data.get("success") else cost
            case "user.message":
                return [prompted(str(data.get("content") or ""), 0, agent)]
            case "tool.execution_start" if self.detail is not Detail.SPENDING:
                return [events.Attempted(call=self._start(data))]
            case "tool.execution_complete" if call := self._running.pop(data["toolCallId"], None):
                return [events.Finished(call=call, result=_result(call, data))]
        return []

    def _start(self, data: Line) -> Call:
        name = str(data["toolName"])
        call = tools.call(_NAMES_IN_HOOKS.get(name, name), data.get("arguments") or {}, self._folder)
        self._running[data["toolCallId"]] = call
        forget_oldest(self._running)
        call.number = self.calls = self.calls + 1
        return call


READER = CopilotReader


def _spent(usage: Line, message: str, summed: bool = False) -> events.Spent:
    cache_read = token_count(usage.get("cacheReadTokens"))
    cache_write = token_count(usage.get("cacheWriteTokens"))
    return events.Spent(
        message=str(message),
        model=str(usage.get("model") or ""),
        tokens=Tokens(
            input=max(token_count(usage.get("inputTokens")) - cache_read - cache_write, 0),
            output=token_count(usage.get("outputTokens")),
            cache_read=cache_read,
            cache_write=cache_write,
            thinking=token_count(usage.get("reasoningTokens")),
        ),
        summed=summed,
    )


def _result(call: Call, data: Line) -> Result:
    if data.get("success"):
        kind, text = "success", (data.get("result") or {}).get("content")
    else:
        error = data.get("error") or {}
        kind, text = str(error.get("code")), error.get("message")
    return tools.result(call, {"result_type": kind, "text_result_for_llm": text})
