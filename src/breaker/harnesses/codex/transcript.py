"""What the lines of a Codex rollout mean.

The reader's `memory` holds the thread's `id`, its `agent` name if it is a subagent, the `model` and its
`window` and `tier`, the running `total`, whether responses are `itemised`, the `searches` since the
last response, the `plan`'s use, and `copied_at` for as long as the lines are a fork's copy of its parent's
history.
"""

import functools
import operator
import re
from pathlib import Path
from typing import Any, NamedTuple

from breaker.harnesses.codex.calls import Calls
from breaker.harnesses.codex.outline import Outline
from breaker.harnesses.reader import Detail, Line, Reader, parse_line
from breaker.model import events
from breaker.model.events import Event
from breaker.model.prompts import prompted
from breaker.model.records import WRONG_SHAPE
from breaker.model.times import parse_time
from breaker.model.tokens import Tokens, token_count

_SPENDING_KINDS = {
    *(b"token_count", b"token_usage_record", b"turn_context", b"session_meta", b"task_started"),
    *(b"user_message", b"UserMessage", b"thread_settings_applied", b"web_search_call", b"web_search_end"),
}
_SPENDING_MARK = re.compile(b'"(?:%b)"' % b"|".join(_SPENDING_KINDS))
_USUAL_START = re.compile(rb'\{[^{]*\{(?<="payload":\{)"type":"(\w+)"')
"""As Codex writes most lines. The rest of such a line need not be searched."""
_END_BYTES = 600
"""A record names its type this near to its start or, if its keys are sorted, to its end."""
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTLINE_KINDS = _SPENDING_KINDS | set(map(str.encode, _CALLS))
_COUNTS = (
    "input_tokens",
    "cached_input_tokens",
    "cache_write_input_tokens",
    "output_tokens",
    "reasoning_output_tokens",
)
_TIERS = {"priority": "fast", "fast": "fast", "ultrafast": "ultrafast", "flex": "flex"}
# A copied history is written in one burst, or keeps its older times.
_BURST_SECONDS = 2.0


class Thread(NamedTuple):
    id: str = ""
    parent: str = ""
    folder: str = ""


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


def subagent_files(path: Path) -> dict[str, Path]:
    whole = path.absolute()
    dated = len(whole.parents) > 3 and "".join(whole.parts[-4:-1]).isdigit()  # sessions/YYYY/MM/DD
    children = _children(whole.parents[3] if dated else whole.parent, dated)
    found: dict[str, Path] = {}
    threads = [thread_of(path).id]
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
        if (thread := thread_of(file)).parent:
            children.setdefault(thread.parent, {})[thread.id] = file
    return children


@functools.cache
def thread_of(path: Path) -> Thread:
    """From a rollout's first line."""
    try:
        with path.open("rb") as file:
            meta = parse_line(file.readline())["payload"]
        return Thread(str(meta["id"]), _parent(meta), str(meta.get("cwd") or ""))
    except (OSError, *WRONG_SHAPE):
        return Thread()


def _parent(meta: Line) -> str:
    match meta:
        case {"parent_thread_id": str(parent)}:
            return parent
        case {"source": {"subagent": {"thread_spawn": {"parent_thread_id": str(parent)}}}}:
            return parent
    return ""


class CodexReader(Reader):
    outline_fields = Outline

    def __init__(self, path: Path, detail: Detail, memory: dict[str, Any]) -> None:
        super().__init__(path, detail, memory)
        self._calls, self._message = Calls(), ""
        self._kinds = _OUTLINE_KINDS if detail is Detail.OUTLINE else _SPENDING_KINDS

    def may_matter(self, raw: bytes) -> bool:
        if usual := _USUAL_START.match(raw):
            kind = usual[1]
            if kind == b"item_completed":
                return raw.find(b'"UserMessage"', 0, _END_BYTES) >= 0
            return kind in self._kinds
        ends = raw if len(raw) <= 2 * _END_BYTES else raw[:_END_BYTES] + raw[-_END_BYTES:]
        is_counted_call = self.detail is Detail.OUTLINE and b'_call"' in ends
        return is_counted_call or _SPENDING_MARK.search(ends) is not None

    def events(self, line: Line) -> list[Event]:
        payload = line.get("payload") or {}
        kind = payload.get("type") if line.get("type") in ("event_msg", "response_item") else line.get("type")
        if kind == "session_meta":
            self._open(payload, parse_time(line.get("timestamp")))
        elif "copied_at" in self.memory:
            self._follow_copy(payload, parse_time(line.get("timestamp")))
        if kind in _CALLS and self.detail is Detail.OUTLINE:
            if "copied_at" not in self.memory:
                self._last_line = line
                self._count("", self._message)
            return []
        found = self._spending(kind, payload)  # a copied line still moves the running total
        if "copied_at" in self.memory:
            return []
        if kind == "token_count" and self.detail is Detail.SPENDING:
            found += self._plan_used(payload.get("rate_limits") or {})
        at = parse_time(line.get("timestamp"))
        for event in found:
            event.at, event.agent = at, self.memory.get("agent", "")
        return found + self._work(kind, payload, at) if self.detail is Detail.FULL else found

    def finish(self) -> list[Event]:
        return super().finish() + self._calls.release()

    def _open(self, meta: Line, at: float) -> None:
        if "id" in self.memory:  # a resume, or the parent's own first line
            return
        self.memory["id"] = str(meta.get("id") or "")
        source = meta.get("source")
        if meta.get("parent_thread_id") or (isinstance(source, dict) and "subagent" in source):
            self.memory["agent"] = self.memory["id"]
        if meta.get("forked_from_id"):
            self.memory["copied_at"] = at

    def _follow_copy(self, payload: Line, at: float) -> None:
        """The copy ends at the first turn younger than the thread. UUIDs of version 7 sort by time."""
        turn, thread = str(payload.get("turn_id") or ""), self.memory["id"]
        dated = turn[14:15] == thread[14:15] == "7"
        if turn[:13] >= thread[:13] if dated else at - self.memory["copied_at"] > _BURST_SECONDS:
            del self.memory["copied_at"]
        else:
            self.memory["copied_at"] = max(at, self.memory["copied_at"])

    def _spending(self, kind: object, payload: Line) -> list[Event]:
        model, agent = self.memory.get("model", ""), self.memory.get("agent", "")
        match kind:
            case "token_usage_record":
                self.memory["itemised"] = True
                message = self._message = str(payload.get("response_id") or "")
                return self._spent(_counts(payload["usage"]), str(payload.get("model") or model), message)
            case "token_count" if info := payload.get("info"):
                spent = [] if self.memory.get("itemised") else self._spent(self._increase(info), model)
                return self._window(info) + spent
            case "thread_settings_applied":
                self.memory["tier"] = _TIERS.get(payload["thread_settings"].get("service_tier"), "")
            case "web_search_call" | "web_search_end" if (payload.get("action") or {}).get(
                "type"
            ) == "search":
                # Either kind of line can be missing, and opening a page is free.
                self.memory.setdefault("searches", {}).setdefault(kind, 0)
                self.memory["searches"][kind] += 1
            case "task_started":
                return self._window(payload)
            case "turn_context" if payload.get("model"):
                self.memory["model"] = str(payload["model"])
                return self._model_seen()
            case "user_message":
                return [prompted(str(payload.get("message") or ""), 0, agent)]
            case "item_completed" if payload["item"].get("type") == "UserMessage":
                text = "\n".join(part.get("text") or "" for part in payload["item"].get("content") or [])
                return [prompted(text, 0, agent)]
        return []

    def _work(self, kind: object, payload: Line, at: float) -> list[Event]:
        match kind:
            case "session_meta" | "turn_context":
                self._calls.cwd = str(payload.get("cwd") or self._calls.cwd)
            case _ if kind in _CALLS:
                found = self._calls.attempt(payload, self.calls + 1, at)
                self.calls += 1
                return found
            case "function_call_output" | "custom_tool_call_output":
                return self._calls.output(payload, at)
            case "item_completed":
                return self._calls.item(payload["item"], at)
            case "compacted":
                return [events.Compacted(at=at)]
            case "turn_aborted":
                return [*self._calls.release(), events.Interrupted(at=at)]
            case "task_complete":
                return [events.Stopped(at=at)]
        return []

    def _spent(self, counts: list[int], model: str, message: str = "") -> list[Event]:
        if not any(counts):
            return []
        input, cache_read, cache_write, output, reasoning = counts
        tokens = Tokens(max(input - cache_read - cache_write, 0), output, cache_read, cache_write)
        tokens.thinking = reasoning
        if searches := self.memory.pop("searches", None):
            tokens.web_searches = max(searches.values())
        return [events.Spent(message=message, model=model, tokens=tokens, tier=self.memory.get("tier", ""))]

    def _plan_used(self, limits: Line) -> list[Event]:
        try:
            windows = [_plan_window(limits[name]) for name in ("primary", "secondary") if limits.get(name)]
        except WRONG_SHAPE:
            return []  # the line's tokens still count
        if not windows or windows == self.memory.get("plan"):
            return []
        self.memory["plan"] = windows
        return [
            events.PlanUsed(
                windows=[
                    events.PlanWindow(minutes=int(minutes), percent=percent, resets_at=resets_at)
                    for minutes, percent, resets_at in windows
                ]
            )
        ]

    def _window(self, fields: Line) -> list[Event]:
        window = token_count(fields.get("model_context_window"))
        if not window or window == self.memory.get("window"):
            return []
        self.memory["window"] = window
        return self._model_seen()

    def _model_seen(self) -> list[Event]:
        model = self.memory.get("model")
        return [events.ModelSeen(model=model, window=self.memory.get("window", 0))] if model else []

    def _increase(self, info: Line) -> list[int]:
        """What a running total has grown by. It repeats, can start again, and a fork inherits it."""
        total, last = _counts(info["total_token_usage"]), info.get("last_token_usage")
        before, self.memory["total"] = self.memory.get("total"), total
        if before is not None:
            grown = list(map(operator.sub, total, before, strict=True))
            if not any(grown) or all(map(operator.ge, grown, _counts(last or {}), strict=False)):
                return grown
        return _counts(last) if last else total


READER = CodexReader


def _counts(usage: Line) -> list[int]:
    return [token_count(usage.get(name, 0)) for name in _COUNTS]


def _plan_window(limit: Line) -> list[float]:
    """Its minutes, its used percent and the time of its reset."""
    percent = token_count(limit["used_percent"] * 100) / 100
    return [token_count(limit.get("window_minutes")), percent, token_count(limit.get("resets_at"))]
