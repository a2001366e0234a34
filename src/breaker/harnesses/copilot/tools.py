"""Copilot CLI's tools and their results. Its hooks give Claude Code's tool names, with its own arguments."""

from __future__ import annotations

from breaker.core import calls
from breaker.harnesses.arguments import line_range

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from breaker.core.events import Call, Result

_KINDS = {
    **dict.fromkeys(("Grep", "Glob", "WebSearch", "rg"), "search"),
    **dict.fromkeys(("read_bash", "list_bash", "read_powershell", "read_agent", "list_agents"), "wait"),
    **dict.fromkeys(
        ("TodoWrite", "AskUserQuestion", "report_intent", "exit_plan_mode", "task_complete"), "note"
    ),
}
_STATUSES = {"success": "ok", "rejected": "refused", "denied": "blocked"}


def call(tool: str, arguments: Any, cwd: str) -> Call:
    match tool, arguments:
        case "Bash", {"command": str(command)}:
            return calls.shell_call(tool, command, cwd=cwd)
        case "Read", {"path": str(path), "view_range": [first, last]}:
            start, count = line_range(first, last)
            return calls.read_call(tool, path, start=start, count=count, cwd=cwd)
        case "Read", {"path": str(path)}:
            return calls.read_call(tool, path, cwd=cwd)
        case "Write", {"path": str(path), "file_text": str(content)}:
            return calls.write_call(tool, path, content, cwd=cwd)
        case "Edit", {"path": str(path), "old_str": str(old)}:
            return calls.edit_call(tool, path, [(old, str(arguments.get("new_str", "")))], cwd=cwd)
        case "Edit", str(patch):
            return calls.patch_call(tool, patch, cwd=cwd)
        case "Agent", dict():
            arguments = {
                name: value for name, value in arguments.items() if name not in ("description", "name")
            }
    return calls.tool_call(tool, _KINDS.get(tool, "other"), arguments)


def result(call: Call, response: dict[str, Any]) -> Result:
    from breaker.core.results import summarise, text_of

    text = text_of(response.get("text_result_for_llm"))
    status = _STATUSES.get(response.get("result_type", ""), "failed")
    # A command that fails is a success to Copilot, and the id of its shell counts up.
    output, _, last = text.rpartition("\n")
    if last.startswith("<shellId: ") and " completed with exit code " in last:
        text, status = output, status if last.endswith(" code 0>") else "failed"
    return summarise(call, text, status)
