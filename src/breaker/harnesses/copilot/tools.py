"""Copilot CLI's tools and their results. Its hooks give Claude Code's tool names, with its own arguments."""

from typing import Any

from breaker.describe import calls
from breaker.describe.results import summarise, text_of
from breaker.harnesses.arguments import line_range
from breaker.model.calls import Call, Kind, Result, Status

_KINDS = {
    **dict.fromkeys(("Grep", "Glob", "WebSearch", "rg"), Kind.SEARCH),
    **dict.fromkeys(("read_bash", "list_bash", "read_powershell", "read_agent", "list_agents"), Kind.WAIT),
    **dict.fromkeys(("TodoWrite", "AskUserQuestion", "report_intent", "exit_plan_mode"), Kind.NOTE),
}
_STATUSES = {"success": Status.OK, "rejected": Status.REFUSED, "denied": Status.BLOCKED}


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
        case "task_complete" | "stop_bash", _:
            return calls.stop_call(tool, arguments)
        case "Agent", dict():
            arguments = {
                name: value for name, value in arguments.items() if name not in ("description", "name")
            }
    return calls.tool_call(tool, _KINDS.get(tool, Kind.OTHER), arguments)


def result(call: Call, response: dict[str, Any]) -> Result:
    text = text_of(response.get("text_result_for_llm"))
    status = _STATUSES.get(response.get("result_type", ""), Status.FAILED)
    # A command that fails is a success to Copilot, and the id of its shell counts up.
    output, _, last = text.rpartition("\n")
    if last.startswith("<shellId: ") and " completed with exit code " in last:
        text, status = output, status if last.endswith(" code 0>") else Status.FAILED
    return summarise(call, text, status)
