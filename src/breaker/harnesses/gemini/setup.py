"""Where Gemini CLI keeps its hooks, which ones breaker needs, and what keeps them from running."""

import os
from pathlib import Path

from breaker.harnesses.command import forms
from breaker.harnesses.setup_protocol import (
    MAKE_FAILED,
    Events,
    Json,
    Scope,
    Setup,
    read_settings,
    timestamp,
    value_at,
)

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


class GeminiSetup(Setup):
    TITLE = "Gemini CLI"
    ESSENTIAL = Events(prompt="BeforeAgent", before="BeforeTool", after="AfterTool")
    COMMENTS = True
    FOLDER_VARIABLES = ("GEMINI_CLI_HOME",)

    def hooks_file(self, project: Path | None) -> Path:
        return hooks_file(project)

    def mcp_file(self, project: Path | None) -> Path:
        return hooks_file(project)

    def entries(self, command: str) -> dict[str, Json]:
        lines = {event: forms(command, at_start=event == self.ESSENTIAL.start).either for event in _EVENTS}
        return {
            event: {"hooks": [{"type": "command", "name": _NAME, "command": line, "timeout": 10_000}]}
            for event, line in lines.items()
        }

    def in_powershell(self, command: str, payload: Path) -> str:
        return f"{command}; if ($LASTEXITCODE -ne 0) {{ exit $LASTEXITCODE }}"

    def switched_off(self, folder: Path, scope: Scope) -> list[str]:
        enabled = None
        for _, file in self.sources(folder):
            switches = read_settings(file).get("hooksConfig")
            enabled = value_at(switches, "enabled") if enabled is None else enabled
            if enabled is False:
                return [f"hooksConfig.enabled is false in {file}, so no hook runs. Remove it."]
            if isinstance(disabled := value_at(switches, "disabled"), list) and _NAME in disabled:
                return [f'hooksConfig.disabled in {file} lists "{_NAME}". Remove it.']
        return []

    def advice(self, project: Path | None) -> list[str]:
        if not project:
            return ["Start `gemini` in any folder."]
        return [
            f"Start `gemini` in {project}, not in a subfolder, and trust the folder.",
            "Headless, set GEMINI_CLI_TRUST_WORKSPACE=true: with --skip-trust it skips a project's hooks.",
        ]

    def failing_call(self, call_id: str) -> tuple[Json, Json]:
        call: Json = {"tool_name": "run_shell_command", "tool_input": {"command": "make"}}
        return call, call | {"tool_response": {"llmContent": f"Output: {MAKE_FAILED}\nExit Code: 2"}}

    def common_fields(self, folder: Path, second: int) -> Json:
        return super().common_fields(folder, second) | timestamp(second)

    def denies(self, reply: Json) -> bool:
        return reply.get("decision") == "deny"


SETUP = GeminiSetup()


def hooks_file(project: Path | None) -> Path:
    return Path(project or os.environ.get("GEMINI_CLI_HOME") or Path.home(), ".gemini", "settings.json")
