"""Where Copilot CLI keeps its hooks, which ones breaker needs, and what keeps them from running."""

import os
from pathlib import Path
from typing import ClassVar

from breaker.harnesses.command import DATA_FOLDER, forms
from breaker.harnesses.presence import mentions
from breaker.harnesses.setup_protocol import (
    MAKE_FAILED,
    Json,
    Scope,
    Setup,
    Slot,
    Source,
    read_settings,
    timestamp,
)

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


class CopilotSetup(Setup):
    TITLE = "Copilot CLI"
    HEADER: ClassVar[Json] = {"version": 1}
    FOLDER_VARIABLES = ("COPILOT_HOME",)

    def hooks_file(self, project: Path | None) -> Path:
        return own_folder(project) / "hooks" / "breaker.json"

    def own_folder(self, project: Path | None) -> Path:
        """A project's .github/ alone is no sign of Copilot."""
        return self.hooks_file(project).parent if project else own_folder(None)

    def mcp_file(self, project: Path | None) -> Path:
        if not project:
            return own_folder(None) / "mcp-config.json"
        # Copilot reads the second only where the first is missing.
        first, second = project / ".mcp.json", own_folder(project) / "mcp.json"
        in_use = second.exists() and not first.exists()
        return second if in_use or mentions(second, DATA_FOLDER) else first

    def entries(self, command: str) -> dict[str, Json]:
        entries = {}
        for event in _EVENTS:
            posix, powershell = forms(command, at_start=event == self.ESSENTIAL.start)
            entries[event] = {"type": "command", "bash": posix, "timeoutSec": 10, "powershell": powershell}
        return entries

    def switched_off(self, folder: Path, scope: Scope) -> list[str]:
        return _disabled_in(own_folder(None) / "settings.json")

    def obstacles(self, folder: Path, source: Source, ours: list[Slot]) -> list[str]:
        return _disabled_in(source.file)

    def advice(self, project: Path | None) -> list[str]:
        if not project:
            return ["Start `copilot` in any folder."]
        return [
            "Start `copilot` in this project and trust the folder, or it skips these hooks without a word.",
            "Headless, COPILOT_ALLOW_ALL=true trusts it (and allows every tool); --user needs no trust.",
        ]

    def failing_call(self, call_id: str) -> tuple[Json, Json]:
        call: Json = {"tool_name": "Bash", "tool_input": {"command": "make"}}
        output = f"{MAKE_FAILED}\n<shellId: 1 completed with exit code 2>"
        return call, call | {"tool_result": {"result_type": "success", "text_result_for_llm": output}}

    def common_fields(self, folder: Path, second: int) -> Json:
        return super().common_fields(folder, second) | timestamp(second)

    def denies(self, reply: Json) -> bool:
        return reply.get("permissionDecision") == "deny"


SETUP = CopilotSetup()


def own_folder(project: Path | None) -> Path:
    if project:
        return project / ".github"
    return Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot")


def _disabled_in(file: Path) -> list[str]:
    fault = f"disableAllHooks is set in {file}, so these hooks do not run. Remove it."
    return [fault] if read_settings(file).get("disableAllHooks") else []
