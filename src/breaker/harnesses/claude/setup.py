"""Where Claude Code keeps its hooks, which ones breaker needs, and what keeps them from running."""

import os
from pathlib import Path
from typing import ClassVar

from breaker import system
from breaker.harnesses.command import forms
from breaker.harnesses.setup_protocol import (
    MAKE_FAILED,
    Events,
    Json,
    Scope,
    Setup,
    Slot,
    Source,
    Version,
    handlers,
    hooks_root,
    read_settings,
    value_at,
)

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
    "ConfigChange",
)
# A failed Bash call shows in the batch, so it needs no third process.
_MATCHERS = {"PreToolUse": "*", "PostToolUseFailure": "^(?!Bash$)", "PermissionRequest": "*"}
# Claude Code starts no process for a filter that matches no tool. Copilot and Cursor ignore the filter. The
# explanation is inside it because Claude Code drops unknown keys when it saves the file.
_NEVER = "NoSuchTool(Claude Code skips this entry. Copilot CLI and Cursor read this file too, and need it)"
_FILTERS = {"PostToolUse": {"if": _NEVER, "async": True}}
_SKIPS_UNKNOWN_EVENTS = Version(2, 1, 101)
_HANDLER_TYPES = ("command", "prompt", "agent", "http", "mcp_tool")
# Claude Code rejects a whole file in which one key has the wrong type. These are the common keys.
_TYPES = {
    str: ("a string", "model apiKeyHelper outputStyle language permissions.defaultMode"),
    bool: ("true or false", "disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers"),
    int: ("a whole number", "cleanupPeriodDays"),
    list: ("a list", "permissions.allow permissions.deny permissions.ask permissions.additionalDirectories"),
    dict: ("an object", "env permissions statusLine enabledPlugins sandbox"),
}
_PERMISSION_MODES = ("acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan")


class ClaudeSetup(Setup):
    TITLE = "Claude Code"
    ESSENTIAL = Events(after="PostToolBatch")
    BOM = True
    SHELL = "sh"
    WINDOWS_SHELL = "bash"
    OLDEST = Version(2, 1, 128)
    EVENTS_SINCE: ClassVar[dict[str, Version]] = {"Interrupt": Version(2, 1, 335)}
    FOLDER_VARIABLES = ("CLAUDE_CONFIG_DIR",)

    def hooks_file(self, project: Path | None) -> Path:
        return (project / ".claude" if project else user_folder()) / "settings.json"

    def private_file(self, project: Path) -> Path:
        return project / ".claude" / "settings.local.json"

    def sources(self, folder: Path) -> list[Source]:
        """The shared file counts only in the very folder; the private one in all of a repository."""
        project = hooks_root(folder)
        private = [folder, project] if (project / ".git").exists() else [folder]
        return [
            *(Source(Scope.SYSTEM, file) for file in _managed_files()),
            *(Source(Scope.PROJECT, self.private_file(each)) for each in private),
            Source(Scope.PROJECT, self.hooks_file(folder)),
            Source(Scope.USER, self.hooks_file(None)),
        ]

    def mcp_file(self, project: Path | None) -> Path:
        if project:
            return project / ".mcp.json"
        return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home(), ".claude.json")

    def entries(self, command: str) -> dict[str, Json]:
        entries = {}
        for event in _EVENTS:
            line = forms(command, at_start=event == self.ESSENTIAL.start).either
            handler = {"type": "command", "command": line, "timeout": 10, **_FILTERS.get(event, {})}
            matcher = {"matcher": _MATCHERS[event]} if event in _MATCHERS else {}
            entries[event] = matcher | {"hooks": [handler]}
        return entries

    def plugins(self, project: Path) -> dict[str, bool]:
        found = [read_settings(source.file).get("enabledPlugins") for source in self.sources(project)]
        tables = [table for table in reversed(found) if isinstance(table, dict)]
        return {name: bool(enabled) for table in tables for name, enabled in table.items()}

    def harm(self, version: Version) -> str:
        if version >= _SKIPS_UNKNOWN_EVENTS:
            return ""
        return "It ignores all of a settings file that has breaker's hooks, your permission rules included."

    def switched_off(self, folder: Path, scope: Scope) -> list[str]:
        loaded = {source: read_settings(source.file) for source in self.sources(folder)}
        for source, settings in loaded.items():
            if source.scope == Scope.SYSTEM != scope and settings.get("allowManagedHooksOnly") is True:
                remedy = "Ask your administrator to add breaker's entries there."
                return [f"allowManagedHooksOnly is set in {source.file}, so your hooks do not run. {remedy}"]
        # The nearest file that has the key decides, but only an administrator can stop managed hooks.
        for source, settings in loaded.items():
            managed = source.scope == Scope.SYSTEM
            counts = managed or (scope != Scope.SYSTEM and not _rejected(settings))
            if counts and "disableAllHooks" in settings:
                remedy = "Ask your administrator to remove it." if managed else "Remove it."
                fault = f"disableAllHooks is set in {source.file}, so no hook runs. {remedy}"
                return [fault] if settings["disableAllHooks"] else []
        return []

    def obstacles(self, folder: Path, source: Source, ours: list[Slot]) -> list[str]:
        fault = _rejected(read_settings(source.file))
        return [f"Claude Code ignores all of {source.file}, because {fault}. Correct it."] if fault else []

    def advice(self, project: Path | None) -> list[str]:
        where = "any folder"
        if project:
            where = f"{project}, a subfolder or a worktree" if (project / ".git").exists() else str(project)
        return [f"Start Claude Code ({self.OLDEST} or later) in {where}."]

    def failing_call(self, call_id: str) -> tuple[Json, Json]:
        call = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": call_id}
        return call, {"tool_calls": [call | {"tool_response": f"Exit code 2\n{MAKE_FAILED}"}]}


SETUP = ClaudeSetup()


def user_folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def _managed_files() -> list[Path]:
    """Strongest first."""
    folder = Path(
        system.choose(
            linux="/etc/claude-code",
            macos="/Library/Application Support/ClaudeCode",
            windows="C:/Program Files/ClaudeCode",
        )
    )
    return [*sorted(folder.glob("managed-settings.d/*.json"), reverse=True), folder / "managed-settings.json"]


def _rejected(settings: Json) -> str:
    """Why Claude Code would load nothing of these settings, as far as that is known."""
    for kind, (expected, keys) in _TYPES.items():
        for key in keys.split():
            if (value := value_at(settings, *key.split("."))) is not None and not isinstance(value, kind):
                return f"{key} is not {expected}"
    if (mode := value_at(settings, "permissions", "defaultMode")) not in (None, *_PERMISSION_MODES):
        return f"permissions.defaultMode has the unknown value {mode!r}"
    for handler in handlers(settings, "PreToolUse"):
        if handler.get("type") not in _HANDLER_TYPES:
            return f"a PreToolUse hook has the unknown type {handler.get('type')!r}"
    return ""
