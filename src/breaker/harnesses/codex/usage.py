"""Spending, as a Codex rollout records it.

`memory` holds the thread's `id`, its `agent` name if it is a subagent, the `model`, the running `total`,
and `copied_at` for as long as the lines are a fork's copy of its parent's history.
"""

import json
from typing import Any

from breaker.model.events import Event, ModelSeen, Spent
from breaker.model.prompts import prompted
from breaker.model.times import parse_time
from breaker.model.tokens import Tokens, token_count

Fields = dict[str, Any]

_WANTED = (
    b'"token_count"',
    b'"token_usage_record"',
    b'"turn_context"',
    b'"session_meta"',
    b'"task_started"',
    b'"user_message"',
    b'"UserMessage"',
)
_COUNTS = (
    "input_tokens",
    "cached_input_tokens",
    "cache_write_input_tokens",
    "output_tokens",
    "reasoning_output_tokens",
)
# A copied history is written in one burst, or keeps its older times.
_BURST_SECONDS = 2.0


def read(line: bytes, memory: Fields) -> list[Event]:
    return events(json.loads(line), memory) if any(word in line for word in _WANTED) else []


def events(record: Fields, memory: Fields) -> list[Event]:
    payload = record.get("payload") or {}
    kind = payload.get("type") if record.get("type") == "event_msg" else record.get("type")
    at = parse_time(record.get("timestamp"))
    if kind == "session_meta":
        _open(payload, at, memory)
        return []
    if is_inherited(memory):
        _follow_copy(payload, at, memory)
    found = _events(kind, payload, memory)
    for event in found:
        event.at, event.agent = at, memory.get("agent", "")
    return [] if is_inherited(memory) else found


def is_inherited(memory: Fields) -> bool:
    """Whether the record that `events` saw last is a copy from the parent's rollout."""
    return "copied_at" in memory


def _open(meta: Fields, at: float, memory: Fields) -> None:
    if "id" in memory:  # a resume, or the parent's own first line
        return
    memory["id"] = str(meta.get("id") or "")
    source = meta.get("source")
    if meta.get("parent_thread_id") or (isinstance(source, dict) and "subagent" in source):
        memory["agent"] = memory["id"]
    if meta.get("forked_from_id"):
        memory["copied_at"] = at


def _follow_copy(payload: Fields, at: float, memory: Fields) -> None:
    """The copy ends at the first turn that is younger than the thread. UUIDs of version 7 sort by time."""
    turn, thread = str(payload.get("turn_id") or ""), memory["id"]
    dated = turn[14:15] == thread[14:15] == "7"
    if turn[:13] >= thread[:13] if dated else at - memory["copied_at"] > _BURST_SECONDS:
        del memory["copied_at"]
    else:
        memory["copied_at"] = max(at, memory["copied_at"])


def _events(kind: object, payload: Fields, memory: Fields) -> list[Event]:
    if kind == "token_usage_record":
        memory["itemised"] = True
        model = payload.get("model") or memory.get("model", "")
        return _spent(_counts(payload["usage"]), str(model), str(payload.get("response_id") or ""))
    if kind == "token_count" and (info := payload.get("info")):
        spent = [] if memory.get("itemised") else _spent(_increase(info, memory), memory.get("model", ""))
        return _model_seen(memory, "window", token_count(info.get("model_context_window"))) + spent
    if kind == "task_started":
        return _model_seen(memory, "window", token_count(payload.get("model_context_window")))
    if kind == "turn_context":
        return _model_seen(memory, "model", str(payload.get("model") or ""), again=True)
    if kind == "user_message":
        return [prompted(str(payload.get("message") or ""), 0, memory.get("agent", ""))]
    if kind == "item_completed" and (item := payload["item"]).get("type") == "UserMessage":
        text = "\n".join(part.get("text") or "" for part in item.get("content") or [])
        return [prompted(text, 0, memory.get("agent", ""))]
    return []


def _model_seen(memory: Fields, key: str, value: str | int, *, again: bool = False) -> list[Event]:
    if not value or (value == memory.get(key) and not again):
        return []
    memory[key] = value
    return [ModelSeen(model=memory["model"], window=memory.get("window", 0))] if "model" in memory else []


def _increase(info: Fields, memory: Fields) -> list[int]:
    """What a running total has grown by. It repeats, can start again, and a fork inherits it."""
    total, last = _counts(info["total_token_usage"]), info.get("last_token_usage")
    before, memory["total"] = memory.get("total"), total
    if before is None:
        return _counts(last) if last else total
    grown = [now - then for now, then in zip(total, before, strict=True)]
    if not any(grown) or all(map(int.__ge__, grown, _counts(last or {}))):
        return grown
    return _counts(last) if last else total


def _counts(usage: Fields) -> list[int]:
    return [token_count(usage.get(name)) for name in _COUNTS]


def _spent(counts: list[int], model: str, message: str = "") -> list[Event]:
    if not any(counts):
        return []
    input, cache_read, cache_write, output, reasoning = counts
    spent = Spent(
        message=message,
        model=model,
        tokens=Tokens(
            input=max(input - cache_read - cache_write, 0),
            output=output,
            cache_read=cache_read,
            cache_write=cache_write,
            thinking=reasoning,
        ),
    )
    return [spent]
