"""Claude Code's tools and their results, the same from a hook or from a transcript."""

from __future__ import annotations

import os

from breaker.core.calls import shell_call, tool_call
from breaker.core.results import summarise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from breaker.core.events import Call, Result

_KINDS = {"Read": "read", "Edit": "edit", "Write": "edit", "Grep": "search", "Glob": "search"}


def call(tool: str, arguments: Any, cwd: str, id: str) -> Call:
    if tool == "Bash":
        return shell_call(tool, str(arguments.get("command")), cwd=cwd, id=id)
    paths = [os.path.join(cwd, arguments["file_path"])] if "file_path" in arguments else []
    rest = {name: value for name, value in arguments.items() if name not in ("description", "file_path")}
    return tool_call(tool, _KINDS.get(tool, "other"), rest, paths=paths, id=id)


def result(call: Call, response: Any, is_error: bool = False) -> Result:
    """`response` is the text or the blocks that the model gets. Hooks have no `is_error`."""
    text = str(response)
    if text.startswith("PreToolUse:"):
        return summarise(call, text, "blocked")
    failed = is_error or text.startswith(("Exit code ", "<tool_use_error>"))
    return summarise(call, text, "failed" if failed else "ok")
