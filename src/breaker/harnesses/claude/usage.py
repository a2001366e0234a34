"""Spending, as a Claude Code transcript records it."""

import json
from typing import Any

from breaker.model.events import Event, Prompted, Spent
from breaker.model.prompts import prompted
from breaker.model.records import compact
from breaker.model.times import parse_time
from breaker.model.tokens import Tokens, token_count

# User lines that Claude Code writes itself, and for which it fires no prompt hook.
_NOT_PROMPTS = ("<local-command-", "<command-name>", "<bash-", "<system-reminder>", "[Request interrupted")


def read(line: bytes, memory: dict[str, Any]) -> list[Event]:
    # Most of a transcript's bytes are results and attachments, which need no parsing.
    if b'"usage"' not in line and (b'"user"' not in line or b'"tool_result"' in line):
        return []
    record = json.loads(line)
    event = spent(record) or prompt(record)
    return [event] if event else []


def unwrap(record: dict[str, Any]) -> dict[str, Any]:
    """The subagent's line that a `progress` record relays; any other record as it is."""
    data = record.get("data") if record.get("type") == "progress" else None
    if not isinstance(data, dict) or not isinstance(inner := data.get("message"), dict):
        return record
    return {
        "timestamp": record.get("timestamp"),
        **inner,
        "relayed": True,
        "isSidechain": True,
        "agentId": data.get("agentId"),
    }


def spent(record: dict[str, Any]) -> Spent | None:
    """One line holds one block of a message, and the usage of the whole message so far."""
    if not (event := counts(record)):
        return None
    for block in blocks(record):
        event.thinking_chars += len(block.get("thinking") or "")
        event.said_chars += len(compact(block["input"]) if "input" in block else block.get("text") or "")
    return event


def counts(record: dict[str, Any]) -> Spent | None:
    """The tokens alone. A subagent's are taken from its own file, which has all of its messages."""
    if record.get("type") != "assistant" or record.get("relayed"):
        return None
    message = record["message"]
    usage = message.get("usage")
    if not usage or message.get("model") == "<synthetic>":
        return None
    return Spent(
        at=parse_time(record.get("timestamp")),
        agent=agent_of(record),
        message=str(message.get("id") or ""),
        model=str(message.get("model") or ""),
        tokens=Tokens(
            input=token_count(usage.get("input_tokens")),
            output=token_count(usage.get("output_tokens")),
            cache_read=token_count(usage.get("cache_read_input_tokens")),
            cache_write=token_count(usage.get("cache_creation_input_tokens")),
            cache_write_1h=token_count((usage.get("cache_creation") or {}).get("ephemeral_1h_input_tokens")),
            thinking=token_count((usage.get("output_tokens_details") or {}).get("thinking_tokens")),
        ),
    )


def prompt(record: dict[str, Any]) -> Prompted | None:
    if record.get("type") != "user" or record.get("isMeta") or record.get("isCompactSummary"):
        return None
    content = blocks(record)
    text = "\n".join(block.get("text") or "" for block in content)
    if text.startswith(_NOT_PROMPTS) or any(block.get("type") == "tool_result" for block in content):
        return None
    if text.startswith("<command-message>"):  # a custom command, which the hook gets as it was typed
        text = f"/{_tagged(text, 'command-name').lstrip('/')} {_tagged(text, 'command-args')}".rstrip()
    return prompted(text, parse_time(record.get("timestamp")), agent_of(record))


def _tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0]


def blocks(record: dict[str, Any]) -> list[dict[str, Any]]:
    content = record["message"].get("content") or []
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def agent_of(record: dict[str, Any]) -> str:
    return str(record.get("agentId") or "sidechain") if record.get("isSidechain") else ""
