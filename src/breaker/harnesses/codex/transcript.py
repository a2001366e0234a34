"""A Codex rollout, as the events that the hooks would have sent."""

import functools
import json
import re
from pathlib import Path
from typing import Any

from breaker.describe.results import text_of
from breaker.harnesses.codex import cells, folders, tools, usage
from breaker.harnesses.transcripts import Line, is_within
from breaker.model import events
from breaker.model.calls import Call, Kind
from breaker.model.events import Event
from breaker.model.times import parse_time

_MAX_OPEN = 256
_STILL_RUNNING = re.compile(
    r'(?m)^(?:Process|Script) running with (?:session|cell) ID (\w+)|"session_id": ?(\d+)'
)
_HEADER_CHARS = 2000


def opening(line: Line, path: Path) -> events.Opened | None:
    payload = line.get("payload")
    if line.get("type") not in ("session_meta", "response_item", "event_msg") or not isinstance(
        payload, dict
    ):
        return None
    meta = payload if line["type"] == "session_meta" else {}
    thread, parent = str(meta.get("id") or path.stem), _parent(meta)
    return events.Opened(
        at=parse_time(line.get("timestamp")),
        agent=thread if parent else "",
        session=str(meta.get("session_id") or parent or thread),
        harness="codex",
        folder=str(meta.get("cwd") or ""),
    )


def usual_files(project: Path | None) -> list[Path]:
    home = Path(folders.own_folder(None))
    files = [path for name in ("sessions", "archived_sessions") for path in (home / name).rglob("*.jsonl")]
    return sorted(
        path
        for path in files
        if not _origin(path)[1] and (project is None or is_within(_origin(path)[2], project))
    )


def subagent_files(path: Path) -> dict[str, Path]:
    whole = path.absolute()
    dated = len(whole.parents) > 3 and "".join(whole.parts[-4:-1]).isdigit()  # sessions/YYYY/MM/DD
    children = _children(whole.parents[3] if dated else whole.parent, dated)
    found: dict[str, Path] = {}
    threads = [_origin(path)[0]]
    for thread in threads:  # it grows
        new = {child: file for child, file in children.get(thread, {}).items() if child not in threads}
        threads += new
        found |= new
    return found


@functools.cache
def _children(root: Path, dated: bool) -> dict[str, dict[str, Path]]:
    """By parent thread: its subagents' files."""
    children: dict[str, dict[str, Path]] = {}
    for file in sorted(root.glob("*/*/*/rollout-*.jsonl" if dated else "rollout-*.jsonl")):
        thread, parent, _ = _origin(file)
        if parent:
            children.setdefault(parent, {})[thread] = file
    return children


@functools.cache
def _origin(path: Path) -> tuple[str, str, str]:
    """The thread, its parent and its folder."""
    try:
        with path.open("rb") as file:
            meta = json.loads(file.readline())["payload"]
        return str(meta["id"]), _parent(meta), str(meta.get("cwd") or "")
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return "", "", ""


def _parent(meta: Line) -> str:
    match meta:
        case {"parent_thread_id": str(parent)}:
            return parent
        case {"source": {"subagent": {"thread_spawn": {"parent_thread_id": str(parent)}}}}:
            return parent
    return ""


class Reader:
    def __init__(self, path: Path) -> None:
        self._memory: dict[str, Any] = {}
        self._cwd = ""
        self.calls = 0
        self._open: dict[str, tuple[Call, str]] = {}
        """By id: each call without an output yet, and the process that it polls."""
        self._running: dict[str, Call] = {}
        """By process: the call that started it. As in the hooks, it gets the result of the last poll."""
        self._cell: events.Attempted | None = None
        """A code-mode cell, held back in case the rollout records the calls inside it."""
        self._cell_had_items = False

    def read(self, line: Line) -> list[Event]:
        at, payload = parse_time(line.get("timestamp")), line.get("payload") or {}
        found = usage.events(line, self._memory)
        return (
            found if usage.is_inherited(self._memory) else found + self._events(line.get("type"), payload, at)
        )

    def finish(self) -> list[Event]:
        cell, self._cell = self._cell, None
        return [cell] if cell and not self._cell_had_items else []

    def _events(self, kind: object, payload: Line, at: float) -> list[Event]:
        match kind, payload.get("type"):
            case "session_meta" | "turn_context", _:
                self._cwd = str(payload.get("cwd") or self._cwd)
            case "compacted", _:
                return [events.Compacted(at=at)]
            case "response_item", "function_call" | "custom_tool_call" | "local_shell_call":
                return self._attempt(payload, at)
            case "response_item", "function_call_output" | "custom_tool_call_output":
                return self._output(payload, at)
            case "event_msg", "item_completed":
                return self._item(payload["item"], at)
            case "event_msg", "turn_aborted":
                return [*self.finish(), events.Interrupted(at=at)]
            case "event_msg", "task_complete":
                return [events.Stopped(at=at)]
        return []

    def _attempt(self, payload: Line, at: float) -> list[Event]:
        name, id = str(payload.get("name") or "local_shell"), str(payload["call_id"])
        arguments = _parsed(payload.get("arguments") or payload.get("input") or payload.get("action"))
        is_cell = name == "exec" and isinstance(arguments, str)
        call = cells.call(arguments, self._cwd, id) if is_cell else tools.call(name, arguments, self._cwd, id)
        fields = cells.nested(arguments)[1] if is_cell else arguments if isinstance(arguments, dict) else {}
        self.calls = call.number = self.calls + 1
        self._open[id] = call, str(fields.get("session_id") or fields.get("cell_id") or "")
        for unmatched in self._open, self._running:
            if len(unmatched) > _MAX_OPEN:
                del unmatched[next(iter(unmatched))]
        found, attempt = self.finish(), events.Attempted(at=at, call=call)
        if not is_cell:
            return [*found, attempt]
        self._cell, self._cell_had_items = attempt, False
        return found

    def _output(self, payload: Line, at: float) -> list[Event]:
        if not (opened := self._open.pop(payload["call_id"], None)):
            return []
        (call, polled), text = opened, text_of(payload.get("output"))
        if self._cell and self._cell.call is call and self._cell_had_items:
            self._cell_had_items = not text.startswith("Script failed")
            if self._cell_had_items:
                return self.finish()
        found = self.finish()
        finished = [call]
        if running := _STILL_RUNNING.search(text, 0, _HEADER_CHARS):
            process = running[1] or running[2]
            if call.kind != Kind.WAIT and not polled:
                self._running[process], finished = call, []
            elif polled in self._running:
                self._running[process] = self._running.pop(polled)
        elif polled in self._running:
            finished.insert(0, self._running.pop(polled))
        return found + [
            events.Finished(at=at, call=each, result=tools.result(each, text)) for each in finished
        ]

    def _item(self, item: Line, at: float) -> list[Event]:
        # A cell that also patches or calls other tools is better described by its source.
        if not self._cell or self._cell.call.tool != "Bash" or item.get("type") != "CommandExecution":
            return []
        call = tools.call(
            "Bash",
            {"command": item["command"]},
            str(item.get("cwd") or "").removeprefix("file://"),
            item["id"],
        )
        call.number, self._cell_had_items = self._cell.call.number, True
        result = tools.result(call, item.get("aggregated_output"), item.get("exit_code"))
        return [
            events.Attempted(at=self._cell.at, call=call),
            events.Finished(at=at, call=call, result=result),
        ]


reader = Reader


def _parsed(arguments: Any) -> Any:
    try:
        return (
            json.loads(arguments) if isinstance(arguments, str) and arguments.startswith("{") else arguments
        )
    except ValueError:
        return arguments
