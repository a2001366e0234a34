"""Starting Codex under `breaker run`."""

import json
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from breaker import system
from breaker.harnesses.codex import trust
from breaker.harnesses.launcher import Launcher
from breaker.harnesses.setup_protocol import Json, Slot

_HEADLESS = {"exec", "e", "review"}
_ELSEWHERE = {"--cloud", "--remote"}
# The name under which Codex files the hooks that come from its command line.
_SOURCE = system.choose(linux="/<session-flags>/config.toml", windows=r"C:\<session-flags>\config.toml")


class CodexLauncher(Launcher):
    PROGRAM = "codex"
    RESUME = "codex resume {}"

    def starts_session(self, words: list[str]) -> bool:
        """The terminal UI does not count: its sessions run in a shared daemon."""
        return not _HEADLESS.isdisjoint(words)

    def skips_hooks(self, words: list[str], env: Mapping[str, str]) -> str:
        if ("--disable", "hooks") in pairwise(words):
            return "With --disable hooks, Codex skips every hook. Leave that option out."
        for option in _ELSEWHERE.intersection(words):
            return f"With {option}, the session runs out of breaker's reach. Leave that option out."
        return ""

    def hides_spending(self, words: list[str]) -> str:
        return "--ephemeral" if "--ephemeral" in words else ""

    def hook_options(
        self, words: list[str], entries: Json, scratch: Path, *, installed: bool, plugin: bool
    ) -> list[str]:
        """Our hooks, and trust in them alone. If installed ones run too, events count once."""
        options, trusted = [], {}
        for event, group in entries.items():
            options += ["-c", f"hooks.{event}={_toml([group])}"]
            hashed = trust.trusted_hash({"hooks": {event: [group]}}, Slot(event, 0, 0))
            trusted[f"{_SOURCE}:{trust.snake_case(event)}:0:0"] = {"trusted_hash": hashed}
        return [*options, "-c", f"hooks.state={_toml(trusted)}"]

    def transcripts(self, pid: int, env: Mapping[str, str], open_files: list[Path]) -> list[Path]:
        return [path for path in open_files if path.match("rollout-*.jsonl")]


LAUNCHER = CodexLauncher()


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(key)}={_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_toml, value)) + "]"
    return json.dumps(value)
