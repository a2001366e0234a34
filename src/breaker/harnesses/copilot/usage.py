"""Spending and compactions, as Copilot CLI's `events.jsonl` records them. Subagents share the file."""

import json
from typing import Any

from breaker.model.events import Compacted, Event, ModelSeen, Spent
from breaker.model.prompts import prompted
from breaker.model.times import parse_time
from breaker.model.tokens import Tokens, token_count

Fields = dict[str, Any]

_WANTED = (b'"session.usage_record"', b'"session.compaction_complete"', b'"user.message"')


def read(line: bytes, memory: Fields) -> list[Event]:
    return events(json.loads(line)) if any(kind in line for kind in _WANTED) else []


def events(record: Fields) -> list[Event]:
    agent = str(record.get("agentId") or "")
    found = _events(record, agent)
    for event in found:
        event.at, event.agent = parse_time(record.get("timestamp")), agent
    return found


def _events(record: Fields, agent: str) -> list[Event]:
    data = record["data"]
    match record["type"]:
        case "session.usage_record":
            spent = _spent(data["usage"], record["id"])
            return [
                ModelSeen(model=spent.model, window=token_count(data["usage"].get("maxPromptTokens"))),
                spent,
            ]
        case "session.compaction_complete":
            # PreCompact will not do: compaction runs in the background, and may come to nothing.
            cost = (
                [_spent(usage, record["id"], summed=True)]
                if (usage := data.get("compactionTokensUsed"))
                else []
            )
            return [*cost, Compacted()] if data.get("success") else [*cost]
        case "user.message":
            return [prompted(str(data.get("content") or ""), 0, agent)]
    return []


def _spent(usage: Fields, message: str, summed: bool = False) -> Spent:
    cache_read, cache_write = (
        token_count(usage.get("cacheReadTokens")),
        token_count(usage.get("cacheWriteTokens")),
    )
    return Spent(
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
