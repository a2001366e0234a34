"""Where Copilot CLI keeps its hooks, and which ones breaker needs."""

import os
from pathlib import Path

from breaker.edit.drafts import Draft
from breaker.harnesses.presence import DATA_FOLDER, mentions
from breaker.harnesses.setup_protocol import Json

TITLE = "Copilot CLI"
COMMENTS = False
BOM = False
HEADER: Json = {"version": 1}

# This spelling picks the payloads that name their event.
_EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PermissionRequest",
    "Stop",
    "SessionEnd",
)


def hooks_file(project: Path | None) -> str:
    return os.path.join(own_folder(project), "hooks", "breaker.json")


def mcp_file(project: Path | None) -> str:
    if not project:
        return os.path.join(own_folder(None), "mcp-config.json")
    # Copilot reads the second only where the first is missing.
    first, second = os.path.join(project, ".mcp.json"), os.path.join(own_folder(project), "mcp.json")
    in_use = os.path.exists(second) and not os.path.exists(first)
    return second if in_use or mentions(second, DATA_FOLDER) else first


def entries(command: str) -> dict[str, Json]:
    return {event: {"type": "command", "bash": command, "timeoutSec": 10} for event in _EVENTS}


def objection(settings: Json) -> str:
    return ""


def advice(project: Path | None) -> list[str]:
    if not project:
        return ["Start `copilot` in any folder."]
    return [
        "Start `copilot` in this project and trust the folder, or it skips these hooks without a word.",
        "Headless, COPILOT_ALLOW_ALL=true trusts it (and allows every tool); --user needs no trust.",
    ]


def obstacles(project: Path, file: str, ours: list[tuple[str, int, int]]) -> list[str]:

    for path in (file, os.path.join(own_folder(None), "settings.json")):
        with Draft(path).json() as settings:
            if settings.get("disableAllHooks"):
                return [f"disableAllHooks is set in {path}, so these hooks do not run. Remove it."]
    return []


def self_test(folder: str, calls: int) -> list[Json]:
    call = {"tool_name": "Bash", "tool_input": {"command": "make"}}
    output = "make: *** No targets.  Stop.\n<shellId: 1 completed with exit code 2>"
    result = {"result_type": "success", "text_result_for_llm": output}
    events: list[Json] = [
        {"hook_event_name": "SessionStart", "source": "new"},
        {"hook_event_name": "UserPromptSubmit", "prompt": "Make the failing build pass."},
    ]
    for _ in range(calls):
        events += [
            {"hook_event_name": "PreToolUse", **call},
            {"hook_event_name": "PostToolUse", **call, "tool_result": result},
        ]
    return [
        {"session_id": "rehearsal", "cwd": folder, "timestamp": f"2030-01-01T00:00:{second:02}Z", **event}
        for second, event in enumerate(events)
    ]


def denies(reply: Json) -> bool:
    return reply.get("permissionDecision") == "deny"


def own_folder(project: Path | None) -> str:
    if project:
        return os.path.join(project, ".github")
    return os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
