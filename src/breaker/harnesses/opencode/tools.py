"""OpenCode's tools and their results."""

import re
from typing import Any

from breaker.describe import calls
from breaker.describe.results import summarise, text_of
from breaker.harnesses.arguments import number
from breaker.model.calls import Call, Kind, Result, Status

_KINDS = {
    **dict.fromkeys(("grep", "glob", "list", "lsp", "websearch", "codesearch"), Kind.SEARCH),
    **dict.fromkeys(("todowrite", "todoread", "question", "plan_enter", "plan_exit"), Kind.NOTE),
}
_ERRORS = (
    (Status.BLOCKED, ("The user has specified a rule",)),
    (Status.REFUSED, ("The user rejected permission", "The user dismissed")),
    (Status.CANCELLED, ("Tool execution aborted", "Cancelled")),
)
# A long output is cut, and names a new file each time.
_SAVED_OUTPUT = re.compile(r"tool-output[/\\]tool_\w+")


def call(tool: str, arguments: Any, cwd: str, id: str) -> Call:
    match tool, arguments:
        case "bash", {"command": str(command)}:
            return calls.shell_call(tool, command, cwd=str(arguments.get("workdir") or cwd), id=id)
        case "read", {"filePath": str(path)}:
            start, count = (number(arguments.get(name)) for name in ("offset", "limit"))
            return calls.read_call(tool, path, start=start, count=count, cwd=cwd, id=id)
        case "write", {"filePath": str(path), "content": str(content)}:
            return calls.write_call(tool, path, content, cwd=cwd, id=id)
        case "edit", {"filePath": str(path), "oldString": str(old), "newString": str(new)}:
            edit = calls.edit_call(tool, path, [(old, new)], cwd=cwd, id=id)
            edit.key += "*" if arguments.get("replaceAll") else ""
            return edit
        case "apply_patch", {"patchText": str(patch)}:
            return calls.patch_call(tool, patch, cwd=cwd, id=id)
        case "StructuredOutput", _:
            return calls.stop_call(tool, arguments, id=id)
        case "task", dict():
            arguments = {name: value for name, value in arguments.items() if name != "description"}
    return calls.tool_call(tool, _KINDS.get(tool, Kind.OTHER), arguments, id=id)


def result(call: Call, response: dict[str, Any]) -> Result:
    if error := text_of(response.get("error")):
        status = next((status for status, openings in _ERRORS if error.startswith(openings)), Status.FAILED)
        return summarise(call, error, status)
    text = _SAVED_OUTPUT.sub("", text_of(response.get("output")))
    # A command that was ended has an exit code of null.
    failed = response.get("isError") or response.get("exit", 0) != 0
    return summarise(call, "" if text == "(no output)" else text, Status.FAILED if failed else Status.OK)
