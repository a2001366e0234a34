"""A transcript's spending, prompts and calls, several times faster than its full reading."""

import json
from typing import Any

from breaker.harnesses.claude import usage
from breaker.model.calls import Call, Kind
from breaker.model.events import Attempted, Event
from breaker.model.times import parse_time


def skim(line: bytes, memory: dict[str, Any]) -> list[Event]:
    """The calls are only counted: they are not described, and have no results."""
    if b'"assistant"' not in line:
        return [] if b'"progress"' in line else usage.read(line, memory)
    record = json.loads(line)
    if record.get("type") != "assistant":
        return [prompt] if (prompt := usage.prompt(record)) else []
    spent = usage.counts(record)
    found: list[Event] = [spent] if spent else []
    for block in usage.blocks(record):
        if block.get("type") == "tool_use":
            call = Call(tool=block["name"], kind=Kind.OTHER, key="", id=str(block.get("id") or ""))
            at = parse_time(record.get("timestamp"))
            found.append(Attempted(at=at, agent=usage.agent_of(record), call=call))
    return found
