"""One adapter per harness. An adapter is a package whose modules meet `protocol`.

Each module is imported on its own, so that a hook loads nothing of installing or replaying.
"""

import functools
import importlib
import importlib.util
import json
from pathlib import Path
from typing import Any

from breaker.harnesses.protocol import Format, History, Hooks, Payload
from breaker.model.hashes import digest

NAMES = ("claude", "codex", "gemini", "copilot", "cursor", "opencode", "pi")


def sender(installed_for: str, payload: Payload) -> str:
    """The harness that sent a payload. Cursor and Copilot CLI also run the hooks installed for Claude Code.

    Their environment variables prove nothing: a Claude Code started from their terminal inherits them.
    """
    if installed_for == "claude":
        if "cursor_version" in payload:
            return "cursor"
        if "timestamp" in payload and "prompt_id" not in payload:
            return "copilot"
    return installed_for


def fingerprint(payload: object) -> str:
    """A `Request.id`, for a payload that tells its event from the session's others."""
    return digest(json.dumps(payload, sort_keys=True))


def hooks(name: str) -> Hooks:
    module: Hooks = part(name, "hooks")
    return module


def transcript(name: str) -> Format:
    module: Format = part(name, "transcript")
    return module


def history(name: str) -> History:
    module: History = part(name, "history")
    return module


def transcript_files(name: str, main: str | None) -> dict[str, str]:
    """A `Request.transcripts`: the session's own file and its subagents', by agent."""
    if not main:
        return {}
    subagents = transcript(name).subagent_files(Path(main))
    return {"": main} | {agent: str(path) for agent, path in subagents.items()}


def having(module: str) -> list[str]:
    """The adapters that have this module, and so can do what it does."""
    return [name for name in NAMES if importlib.util.find_spec(f"{__name__}.{name}.{module}")]


@functools.cache
def part(name: str, module: str) -> Any:
    return importlib.import_module(f"{__name__}.{name}.{module}")
