"""Where Claude Code keeps its hooks, and which ones breaker needs."""

import os
from pathlib import Path

from breaker.edit.drafts import Draft
from breaker.harnesses.presence import handlers
from breaker.harnesses.setup_protocol import Json

TITLE = "Claude Code"
COMMENTS = False
BOM = True
HEADER: Json = {}
MINIMUM_VERSION = "2.1.358"

# A failed Bash call shows in the batch, so it needs no third process.
_MATCHERS = {"PreToolUse": "*", "PostToolUseFailure": "^(?!Bash$)", "PermissionRequest": "*"}
# Claude Code starts no process for a filter that matches no tool. Copilot and Cursor also load this file,
# ignore the filter, and have no batch event: without this one they would report calls and never results.
_FILTERS = {"PostToolUse": {"if": "OnlyInCopilotOrCursor", "async": True}}
_HANDLER_TYPES = ("command", "prompt", "agent", "http", "mcp_tool")
_EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolBatch",
    "PostToolUseFailure",
    "PermissionRequest",
    "Interrupt",
    "Stop",
    "SubagentStop",
    "SessionEnd",
)


def hooks_file(project: Path | None) -> str:
    return os.path.join(os.path.join(project, ".claude") if project else user_folder(), "settings.json")


def mcp_file(project: Path | None) -> str:
    if project:
        return os.path.join(project, ".mcp.json")
    return os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~"), ".claude.json")


def entries(command: str) -> dict[str, Json]:
    return {
        event: ({"matcher": _MATCHERS[event]} if event in _MATCHERS else {})
        | {"hooks": [{"type": "command", "command": command, "timeout": 10, **_FILTERS.get(event, {})}]}
        for event in _EVENTS
    }


def objection(settings: Json) -> str:
    return ""


def advice(project: Path | None) -> list[str]:
    start = f"Start Claude Code ({MINIMUM_VERSION} or later)"
    if not project:
        return [f"{start} in any folder."]
    return [
        f"{start} in {project}.",
        "Launched from a subfolder, it skips these hooks; `init --user` covers every folder.",
    ]


def obstacles(project: Path, file: str, ours: list[tuple[str, int, int]]) -> list[str]:

    with Draft(file).json() as settings:
        for handler in handlers(settings.get(), "PreToolUse"):
            if (kind := handler.get("type")) not in _HANDLER_TYPES:
                return [f"A PreToolUse hook of unknown type {kind!r} voids all of {file}. Correct it."]
    # The nearest file that has the key decides.
    for path in (
        os.path.join(project, ".claude", "settings.local.json"),
        hooks_file(project),
        hooks_file(None),
    ):
        with Draft(path).json() as settings:
            if (disabled := settings.get("disableAllHooks")) is not None:
                return [f"disableAllHooks is set in {path}, so no hook runs. Remove it."] if disabled else []
    return []


def self_test(folder: str, calls: int) -> list[Json]:
    events: list[Json] = [
        {"hook_event_name": "SessionStart", "source": "startup"},
        {"hook_event_name": "UserPromptSubmit", "prompt": "Make the failing build pass."},
    ]
    for number in range(calls):
        call = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": f"call-{number}"}
        result = call | {"tool_response": "Exit code 2\nmake: *** No targets.  Stop."}
        events += [
            {"hook_event_name": "PreToolUse", **call},
            {"hook_event_name": "PostToolBatch", "tool_calls": [result]},
        ]
    return [{"session_id": "rehearsal", "cwd": folder, **event} for event in events]


def denies(reply: Json) -> bool:
    return bool(reply.get("hookSpecificOutput", {}).get("permissionDecision") == "deny")


def user_folder() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
