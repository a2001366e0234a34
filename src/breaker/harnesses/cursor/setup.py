"""Where Cursor keeps its hooks, and which ones breaker needs. From its docs; not tried on the real client."""

from pathlib import Path
from typing import ClassVar

from breaker.harnesses.command import forms
from breaker.harnesses.setup_protocol import MAKE_FAILED, Events, Json, Setup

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


class CursorSetup(Setup):
    TITLE = "Cursor"
    ESSENTIAL = Events("sessionStart", "beforeSubmitPrompt", "preToolUse", "postToolUseFailure")
    BOM = True  # not known
    HEADER: ClassVar[Json] = {"version": 1}
    HERE_DOCUMENT = True

    def hooks_file(self, project: Path | None) -> Path:
        return (project or Path.home()) / ".cursor" / "hooks.json"

    def mcp_file(self, project: Path | None) -> Path:
        return self.hooks_file(project).with_name("mcp.json")

    def entries(self, command: str) -> dict[str, Json]:
        """Cursor shows the person nothing from a session's start, so a teammate cannot be told there."""
        return {event: {"command": forms(command).either, "timeout": 10} for event in _EVENTS}

    def in_powershell(self, command: str, payload: Path) -> str:
        read = f"Get-Content -LiteralPath '{str(payload).replace("'", "''")}' -Raw"
        return f"$OutputEncoding = [System.Text.Encoding]::UTF8; {read} | & {{ $input | {command} }}"

    def advice(self, project: Path | None) -> list[str]:
        start = "Open this project in Cursor as a trusted workspace." if project else "Restart Cursor."
        return [f"{start} These hooks follow Cursor's docs and were not tried on the real client."]

    def failing_call(self, call_id: str) -> tuple[Json, Json]:
        call = {"tool_name": "Shell", "tool_input": {"command": "make"}, "tool_use_id": call_id}
        return call, call | {"error_message": MAKE_FAILED, "failure_type": "error"}

    def common_fields(self, folder: Path, second: int) -> Json:
        ids = {"conversation_id": "self-test", "generation_id": "turn"}
        return {**ids, "cursor_version": "0", "workspace_roots": [str(folder)]}

    def denies(self, reply: Json) -> bool:
        return reply.get("permission") == "deny"


SETUP = CursorSetup()
