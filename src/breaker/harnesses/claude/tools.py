"""Claude Code's tools and their results, the same from a hook or from a transcript."""

from typing import Any

from breaker.describe import calls
from breaker.describe.results import summarise, text_of
from breaker.harnesses.arguments import number
from breaker.model.calls import Call, Kind, Result, Status

REJECTED = "<tool_use_error>"
"""How a result begins when Claude Code turned the call down itself, with no PreToolUse."""

_KINDS = {
    **dict.fromkeys(("Grep", "Glob", "LS", "WebSearch", "ToolSearch"), Kind.SEARCH),
    **dict.fromkeys(("BashOutput", "TaskOutput", "AgentOutputTool", "Monitor", "ScheduleWakeup"), Kind.WAIT),
    **dict.fromkeys(("TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet"), Kind.NOTE),
    **dict.fromkeys(("AskUserQuestion", "EnterPlanMode", "ExitPlanMode"), Kind.NOTE),
    "NotebookEdit": Kind.EDIT,
}
_STATUSES: tuple[tuple[Status, tuple[str, ...]], ...] = (
    (Status.REFUSED, ("The user doesn't want to", "[Request interrupted by user", "User rejected")),
    (Status.CANCELLED, (f"{REJECTED}Sibling tool call errored", f"{REJECTED}Cancelled")),
    (
        Status.BLOCKED,
        ("PreToolUse:", "Permission for this action", "Permission to use", "Claude requested perm"),
    ),
    (Status.BLOCKED, ("This Bash command contains multiple operations", "This command requires approval")),
    # Older versions, such as 2.1.258, pass a hook's reason on with nothing in front.
    (Status.BLOCKED, ("breaker denied this call (", "breaker halted this turn ")),
    (Status.FAILED, (REJECTED, "Exit code ", "File does not exist")),
)
_NO_OUTPUT = ("(Bash completed with no output)", "(No content)", "No matches found", "No files found")


def call(tool: str, arguments: Any, cwd: str, id: str) -> Call:
    match tool, arguments:
        case "Bash" | "PowerShell", {"command": str(command)}:
            return calls.shell_call(tool, command, cwd=cwd, id=id)
        case "Read", {"file_path": str(path)} if _is_task_output(path):
            return calls.tool_call(tool, Kind.WAIT, None, paths=[path], id=id)
        case "Read", {"file_path": str(path)} if "pages" not in arguments:
            start, count = (number(arguments.get(name)) for name in ("offset", "limit"))
            return calls.read_call(tool, path, start=start, count=count, cwd=cwd, id=id)
        case "Write", {"file_path": str(path), "content": str(content)}:
            return calls.write_call(tool, path, content, cwd=cwd, id=id)
        case "Edit", {"file_path": str(path)}:
            edit = calls.edit_call(tool, path, [_replacement(arguments)], cwd=cwd, id=id)
            edit.key += "*" if arguments.get("replace_all") else ""
            return edit
        case "MultiEdit", {"file_path": str(path), "edits": list(edits)}:
            pairs = [_replacement(edit) for edit in edits if isinstance(edit, dict)]
            return calls.edit_call(tool, path, pairs, cwd=cwd, id=id)
        case ("CronDelete" | "TaskStop" | "StructuredOutput", _) | ("ScheduleWakeup", {"stop": True}):
            return calls.stop_call(tool, arguments, id=id)
        case "Agent" | "Task", dict():
            arguments = {name: value for name, value in arguments.items() if name != "description"}
    return calls.tool_call(tool, _KINDS.get(tool, Kind.OTHER), arguments, id=id)


def result(call: Call, response: Any, *, is_error: bool = False) -> Result:
    """`response` is the text or the blocks that the model gets. Hooks get `is_error` apart, as `Errored`."""
    text = text_of(response)
    if text.startswith(f"{REJECTED}PreToolUse:"):  # how the denial of a managed hook comes back
        text = text.removeprefix(REJECTED)
    status = next((status for status, openings in _STATUSES if text.startswith(openings)), Status.OK)
    status = Status.FAILED if is_error and status == Status.OK else status
    if text.startswith("Exit code "):
        text = text.partition("\n")[2]
    elif status == Status.FAILED:
        text = text.removeprefix(REJECTED).removesuffix("</tool_use_error>")
    # Claude Code appends reminders that have nothing to do with the call.
    if text.endswith(("</system-reminder>", "</system-reminder>\n")):
        text = text.partition("\n<system-reminder>")[0]
    return summarise(call, "" if text.startswith(_NO_OUTPUT) else text, status)


def _is_task_output(path: str) -> bool:
    return path.endswith(".output") and "/tasks/" in "/" + path.replace("\\", "/")


def _replacement(edit: dict[str, Any]) -> tuple[str, str]:
    return str(edit.get("old_string", "")), str(edit.get("new_string", ""))
