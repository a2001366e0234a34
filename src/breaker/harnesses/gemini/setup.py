"""Where Gemini CLI keeps its hooks, and which ones breaker needs."""

import os
from pathlib import Path

from breaker.edit.drafts import Draft
from breaker.harnesses.setup_protocol import Json

TITLE = "Gemini CLI"
COMMENTS = True
BOM = False
HEADER: Json = {}

_NAME = "breaker"
_EVENTS = (
    "SessionStart",
    "BeforeAgent",
    "BeforeTool",
    "AfterTool",
    "AfterAgent",
    "Notification",
    "SessionEnd",
)


def hooks_file(project: Path | None) -> str:
    folder = project or os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
    return os.path.join(folder, ".gemini", "settings.json")


def mcp_file(project: Path | None) -> str:
    return hooks_file(project)


def entries(command: str) -> dict[str, Json]:
    handler = {"type": "command", "name": _NAME, "command": command, "timeout": 10_000}
    return {event: {"hooks": [handler]} for event in _EVENTS}


def objection(settings: Json) -> str:
    return ""


def advice(project: Path | None) -> list[str]:
    if not project:
        return ["Start `gemini` in any folder."]
    return [
        f"Start `gemini` in {project}, not in a subfolder, and trust the folder.",
        "Headless, set GEMINI_CLI_TRUST_WORKSPACE=true: with --skip-trust it skips a project's hooks.",
    ]


def obstacles(project: Path, file: str, ours: list[tuple[str, int, int]]) -> list[str]:

    enabled = None
    for path in (hooks_file(project), hooks_file(None)):
        with Draft(path).json() as settings:
            enabled = settings.get("hooksConfig", "enabled") if enabled is None else enabled
            disabled = settings.get("hooksConfig", "disabled")
        if enabled is False:
            return [f"hooksConfig.enabled is false in {path}, so no hook runs. Remove it."]
        if isinstance(disabled, list) and _NAME in disabled:
            return [f'hooksConfig.disabled in {path} lists "{_NAME}". Remove it.']
    return []


def self_test(folder: str, calls: int) -> list[Json]:
    call = {"tool_name": "run_shell_command", "tool_input": {"command": "make"}}
    result = {"llmContent": "Output: make: *** No targets.  Stop.\nExit Code: 2"}
    events: list[Json] = [
        {"hook_event_name": "SessionStart", "source": "startup"},
        {"hook_event_name": "BeforeAgent", "prompt": "Make the failing build pass."},
    ]
    for _ in range(calls):
        events += [
            {"hook_event_name": "BeforeTool", **call},
            {"hook_event_name": "AfterTool", **call, "tool_response": result},
        ]
    return [
        {"session_id": "rehearsal", "cwd": folder, "timestamp": f"2030-01-01T00:00:{second:02}Z", **event}
        for second, event in enumerate(events)
    ]


def denies(reply: Json) -> bool:
    return reply.get("decision") == "deny"
