"""A rollout's spending, prompts and calls, several times faster than its full reading."""

import json
from typing import Any

from breaker.harnesses.codex import usage
from breaker.model.calls import Call, Kind
from breaker.model.events import Attempted, Event
from breaker.model.times import parse_time

_CALLS = ("function_call", "custom_tool_call", "local_shell_call")


def skim(line: bytes, memory: dict[str, Any]) -> list[Event]:
    """The calls are only counted: they are not described, and have no results."""
    if b'_call"' not in line:
        return usage.read(line, memory)
    record = json.loads(line)
    found = usage.events(record, memory)
    if record["payload"].get("type") in _CALLS and not usage.is_inherited(memory):
        call = Call(tool=record["payload"].get("name") or "", kind=Kind.OTHER, key="")
        found.append(Attempted(at=parse_time(record.get("timestamp")), call=call))
    return found
