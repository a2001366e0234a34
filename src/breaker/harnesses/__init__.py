"""One adapter per harness. An adapter is a package whose modules meet `protocol`.

Each module is imported on its own, so that a hook loads nothing of installing or replaying.
"""

import importlib
import json
from typing import Any

from breaker.harnesses.protocol import Hooks, Payload, Usage
from breaker.model.hashes import digest

NAMES = ("claude", "codex", "gemini", "copilot", "cursor")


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


def usage(name: str) -> Usage:
    module: Usage = part(name, "usage")
    return module


def part(name: str, module: str) -> Any:
    return importlib.import_module(f"{__name__}.{name}.{module}")
