"""Copilot CLI's `events.jsonl`, as the events that its hooks would have sent."""

from pathlib import Path

from breaker.harnesses.copilot import setup, tools, usage
from breaker.harnesses.transcripts import Line, is_within, recorded_folder
from breaker.model import events
from breaker.model.calls import Call, Result
from breaker.model.times import parse_time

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
_MAX_RUNNING = 256


def opening(line: Line, path: Path) -> events.Opened | None:
    match line:
        case {"type": "session.start", "data": {"sessionId": str(session), "context": {"cwd": str(folder)}}}:
            at = parse_time(line.get("timestamp"))
            return events.Opened(at=at, session=session, harness="copilot", folder=folder)
    return None


def usual_files(project: Path | None) -> list[Path]:
    root = Path(setup.own_folder(None), "session-state")
    found = sorted(root.glob("*/events.jsonl"))
    return [path for path in found if project is None or is_within(recorded_folder(path), project)]


def subagent_files(path: Path) -> dict[str, Path]:
    """None: subagents write to the session's file."""
    return {}


class Reader:
    def __init__(self, path: Path) -> None:
        self.calls = 0
        self._folder = ""
        self._running: dict[str, Call] = {}

    def read(self, line: Line) -> list[events.Event]:
        at, agent, data = parse_time(line.get("timestamp")), str(line.get("agentId") or ""), line["data"]
        match line["type"]:
            case "session.start":
                self._folder = str(data["context"]["cwd"])
            case "tool.execution_start":
                return [events.Attempted(at=at, agent=agent, call=self._start(data))]
            case "tool.execution_complete" if call := self._running.pop(data["toolCallId"], None):
                return [events.Finished(at=at, agent=agent, call=call, result=_result(call, data))]
        return usage.events(line)

    def finish(self) -> list[events.Event]:
        return []

    def _start(self, data: Line) -> Call:
        name = str(data["toolName"])
        call = tools.call(_NAMES_IN_HOOKS.get(name, name), data.get("arguments") or {}, self._folder)
        self._running[data["toolCallId"]] = call
        if len(self._running) > _MAX_RUNNING:
            del self._running[next(iter(self._running))]
        call.number = self.calls = self.calls + 1
        return call


reader = Reader


def _result(call: Call, data: Line) -> Result:
    if data.get("success"):
        kind, text = "success", (data.get("result") or {}).get("content")
    else:
        error = data.get("error") or {}
        kind, text = str(error.get("code")), error.get("message")
    return tools.result(call, {"result_type": kind, "text_result_for_llm": text})
