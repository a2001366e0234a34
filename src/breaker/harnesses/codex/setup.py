"""Where Codex keeps its hooks, which ones breaker needs, and what keeps them from running."""

from pathlib import Path
from typing import ClassVar

from breaker.edit import toml_edit
from breaker.edit.drafts import Draft
from breaker.errors import BreakerError
from breaker.harnesses.codex import folders, trust
from breaker.harnesses.command import forms
from breaker.harnesses.setup_protocol import (
    MAKE_FAILED,
    Json,
    Scope,
    Setup,
    Slot,
    Source,
    Version,
    handlers,
    hooks_root,
    value_at,
)
from breaker.store.paths import find_checkout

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


class CodexSetup(Setup):
    TITLE = "Codex"
    OLDEST = Version(0, 142, 5)
    EVENTS_SINCE: ClassVar[dict[str, Version]] = {
        "SessionEnd": Version(0, 145, 0),
        "Interrupt": Version(0, 150, 0),
    }
    FOLDER_VARIABLES = ("CODEX_HOME",)

    def hooks_file(self, project: Path | None) -> Path:
        return folders.hooks_file(project)

    def sources(self, folder: Path) -> list[Source]:
        """In a linked worktree, Codex reads the main checkout's file."""
        return [
            Source(Scope.PROJECT, self.hooks_file(hooks_root(folder))),
            Source(Scope.USER, self.hooks_file(None)),
            Source(Scope.SYSTEM, folders.SYSTEM_FOLDER / "hooks.json"),
        ]

    def mcp_file(self, project: Path | None) -> Path:
        return folders.config_file(project)

    def entries(self, command: str) -> dict[str, Json]:
        """Any change here, even of a timeout, costs every user their trust in the hook."""
        entries = {}
        for event in _EVENTS:
            posix, powershell = forms(command, at_start=event == self.ESSENTIAL.start)
            handler = {"type": "command", "command": posix, "timeout": 3 if event in _HURRIED else 10}
            entries[event] = {"hooks": [handler | {"commandWindows": powershell}]}
        return entries

    def plugins(self, project: Path) -> dict[str, bool]:
        found = [_read(folders.config_file(each)).get("plugins") for each in (None, project)]
        tables = [table for table in found if isinstance(table, dict)]
        return {name: value_at(table, name, "enabled") is not False for table in tables for name in table}

    def objection(self, settings: Json) -> str:
        faults = [f'the top-level key "{key}"' for key in settings if key not in ("hooks", "description")]
        for event in _EVENTS:
            for handler in handlers(settings, event):
                if handler.get("type") == "http":
                    faults.append('a handler of type "http"')
                if isinstance(handler.get("timeout"), float):
                    faults.append("a timeout that is not a whole number")
        if not faults:
            return ""
        return f"Codex ignores a hooks file that has {faults[0]}. Remove it, then try again."

    def switched_off(self, folder: Path, scope: Scope) -> list[str]:
        rules = folders.SYSTEM_FOLDER / "requirements.toml"
        if scope != Scope.SYSTEM and _read(rules).get("allow_managed_hooks_only") is True:
            remedy = f"Ask your administrator to add breaker's entries to {rules.with_name('hooks.json')}."
            return [f"allow_managed_hooks_only is set in {rules}, so your hooks do not run. {remedy}"]
        own = folders.config_file(find_checkout(folder)), folders.config_file(None)
        for file in (rules, *own, rules.with_name("config.toml")):
            if (enabled := value_at(_read(file), "features", "hooks")) is not None:
                return (
                    [] if enabled else [f"Hooks are off in {file}. Remove `hooks = false` from [features]."]
                )
        return []

    def obstacles(self, folder: Path, source: Source, ours: list[Slot]) -> list[str]:
        checkout = find_checkout(folder)
        # An older Codex never asks to trust an event that it does not know.
        found = trust.obstacles(
            checkout, source, [slot for slot in ours if slot.event not in self.EVENTS_SINCE]
        )
        if source.scope == Scope.PROJECT and not (own := folders.own_folder(checkout)).is_dir():
            found.append(f"Codex skips a project's hooks in a worktree that lacks {own}. Make that folder.")
        return found

    def advice(self, project: Path | None) -> list[str]:
        return [
            "breaker never grants trust itself, and `codex exec` skips untrusted hooks without a word.",
            "Where nobody can review them, use `breaker run -- codex exec`, which needs no trust.",
        ]

    def failing_call(self, call_id: str) -> tuple[Json, Json]:
        call = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": call_id}
        return call, call | {"tool_response": MAKE_FAILED}

    def common_fields(self, folder: Path, second: int) -> Json:
        return super().common_fields(folder, second) | {"turn_id": "turn", "transcript_path": None}


SETUP = CodexSetup()


def _read(file: Path) -> Json:
    try:
        return toml_edit.read(Draft(file))
    except BreakerError, OSError:
        return {}  # Codex itself refuses to start, and says why
