"""Spending and compactions, as a Gemini CLI transcript records them.

A message is written again as its calls go on. `memory` holds the latest one's `id` and time (`at`), the
characters of it that are counted (`thought`, `said`), and the id of the latest `summary`.
"""

import json
from typing import Any

from breaker.model.events import Compacted, Event, ModelSeen, Spent
from breaker.model.prompts import prompted
from breaker.model.records import compact
from breaker.model.times import parse_time
from breaker.model.tokens import Tokens, token_count

Fields = dict[str, Any]


def read(line: bytes, memory: Fields) -> list[Event]:
    # Most of a transcript's bytes are results, which need no parsing.
    if b'"tokens"' not in line and (b'"user"' not in line or b'"functionResponse"' in line):
        return []
    return events(json.loads(line), memory)


def events(record: Fields, memory: Fields) -> list[Event]:
    at = parse_time(record.get("timestamp"))
    if at < memory.get("at", 0):
        return []  # history that is written again
    if record.get("type") == "user":
        return _user(record, at, memory)
    if record.get("type") == "gemini" and record.get("tokens"):
        spent = _spent(record, at, memory)
        return [ModelSeen(at=at, model=spent.model), spent] if spent.model else [spent]
    return []


def _user(record: Fields, at: float, memory: Fields) -> list[Event]:
    """No hook tells of a compaction: PreCompress fires before every request."""
    content = record["content"]
    if isinstance(content, list) and any("functionResponse" in part for part in content):
        return []
    text = content if isinstance(content, str) else "\n".join(part.get("text") or "" for part in content)
    if "<state_snapshot>" in text and text.rstrip().endswith(("</state_snapshot>", "```")):
        is_new, memory["summary"] = record["id"] != memory.get("summary"), record["id"]
        return [Compacted(at=at)] if is_new else []
    return [] if text.startswith("<session_context>") else [prompted(text, at)]


def _spent(record: Fields, at: float, memory: Fields) -> Spent:
    tokens = {name: token_count(count) for name, count in record["tokens"].items()}
    cached, thinking = tokens.get("cached", 0), tokens.get("thoughts", 0)
    thought = sum(len(part.get("description") or "") for part in record.get("thoughts") or [])
    said = len(str(record.get("content") or ""))
    said += sum(len(compact(call.get("args"))) for call in record.get("toolCalls") or [])
    before = dict(memory) if memory.get("id") == record["id"] else {}
    memory.update(id=record["id"], at=at, thought=thought, said=said)
    return Spent(
        at=at,
        message=str(record["id"]),
        model=str(record.get("model") or ""),
        tokens=Tokens(
            input=max(tokens.get("input", 0) - cached, 0) + tokens.get("tool", 0),
            output=tokens.get("output", 0) + thinking,
            cache_read=cached,
            thinking=thinking,
        ),
        thinking_chars=max(thought - before.get("thought", 0), 0),
        said_chars=max(said - before.get("said", 0), 0),
    )
