"""Where Cursor keeps its hooks, and which ones breaker needs. From its docs; not tried on the real client."""

import os
from pathlib import Path

from breaker.harnesses.setup_protocol import Json

TITLE = "Cursor"
COMMENTS = False
BOM = True  # not known
HEADER: Json = {"version": 1}

_EVENTS = (
    "sessionStart",
    "beforeSubmitPrompt",
    "preToolUse",
    "postToolUse",
    "postToolUseFailure",
    "preCompact",
    "stop",
    "subagentStop",
    "sessionEnd",
)


def hooks_file(project: Path | None) -> str:
    return os.path.join(project or os.path.expanduser("~"), ".cursor", "hooks.json")


def mcp_file(project: Path | None) -> str:
    return os.path.join(os.path.dirname(hooks_file(project)), "mcp.json")


def entries(command: str) -> dict[str, Json]:
    return {event: {"command": command, "timeout": 10} for event in _EVENTS}


def objection(settings: Json) -> str:
    return ""


def advice(project: Path | None) -> list[str]:
    start = "Open this project in Cursor as a trusted workspace." if project else "Restart Cursor."
    return [f"{start} These hooks follow Cursor's docs and were not tried on the real client."]


def obstacles(project: Path, file: str, ours: list[tuple[str, int, int]]) -> list[str]:
    return []


def self_test(folder: str, calls: int) -> list[Json]:
    events: list[Json] = [
        {"hook_event_name": "sessionStart"},
        {"hook_event_name": "beforeSubmitPrompt", "prompt": "Make the failing build pass."},
    ]
    failure = {"error_message": "make: *** No targets.  Stop.", "failure_type": "error"}
    for number in range(calls):
        call = {"tool_name": "Shell", "tool_input": {"command": "make"}, "tool_use_id": f"call-{number}"}
        events += [
            {"hook_event_name": "preToolUse", **call},
            {"hook_event_name": "postToolUseFailure", **call, **failure},
        ]
    common = {"conversation_id": "rehearsal", "generation_id": "turn", "cursor_version": "0"}
    return [{**common, "workspace_roots": [folder], **event} for event in events]


def denies(reply: Json) -> bool:
    return reply.get("permission") == "deny"
