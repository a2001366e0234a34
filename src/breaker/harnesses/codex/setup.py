"""Where Codex keeps its hooks, and which ones breaker needs."""

from pathlib import Path

from breaker.harnesses.codex import trust
from breaker.harnesses.codex.folders import hooks_file as hooks_file
from breaker.harnesses.codex.folders import mcp_file as mcp_file
from breaker.harnesses.presence import handlers
from breaker.harnesses.setup_protocol import Json

TITLE = "Codex"
COMMENTS = False
BOM = False
HEADER: Json = {}

_EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PermissionRequest",
    "Interrupt",
    "Stop",
    "SubagentStop",
    "SessionEnd",
)
_HURRIED = ("Interrupt", "SessionEnd")  # Codex warns of a timeout over 3 seconds


def entries(command: str) -> dict[str, Json]:
    """Any change here, even of a timeout, costs every user their trust in the hook."""
    return {
        event: {"hooks": [{"type": "command", "command": command, "timeout": 3 if event in _HURRIED else 10}]}
        for event in _EVENTS
    }


def objection(settings: Json) -> str:
    faults = [f'the top-level key "{key}"' for key in settings if key not in ("hooks", "description")]
    for event in _EVENTS:
        for handler in handlers(settings, event):
            if handler.get("type") == "http":
                faults.append('a handler of type "http"')
            if isinstance(handler.get("timeout"), float):
                faults.append("a timeout that is not a whole number")
    return f"Codex ignores a hooks file that has {faults[0]}. Remove it, then try again." if faults else ""


def advice(project: Path | None) -> list[str]:
    flags = "--trust --dangerously-bypass-hook-trust" if project else "--dangerously-bypass-hook-trust"
    return [
        "breaker never grants trust itself, and `codex exec` skips untrusted hooks without a word.",
        f"Where nobody can review them: `codex exec {flags}` (this runs any other untrusted hook too).",
    ]


def obstacles(project: Path, file: str, ours: list[tuple[str, int, int]]) -> list[str]:

    return trust.obstacles(project, file, ours)


def self_test(folder: str, calls: int) -> list[Json]:
    events: list[Json] = [
        {"hook_event_name": "SessionStart", "source": "startup"},
        {"hook_event_name": "UserPromptSubmit", "prompt": "Make the failing build pass."},
    ]
    for number in range(calls):
        call = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": f"call-{number}"}
        events += [
            {"hook_event_name": "PreToolUse", **call},
            {"hook_event_name": "PostToolUse", **call, "tool_response": "make: *** No targets.  Stop."},
        ]
    common = {"session_id": "rehearsal", "turn_id": "turn", "transcript_path": None, "cwd": folder}
    return [common | event for event in events]


def denies(reply: Json) -> bool:
    return bool(reply.get("hookSpecificOutput", {}).get("permissionDecision") == "deny")
