"""Pi's tools and their results, the same from the extension or from a transcript."""

import re
from typing import Any

from breaker.describe import calls
from breaker.describe.results import summarise, text_of
from breaker.harnesses.arguments import number
from breaker.model.calls import Call, Kind, Result, Status

_KINDS = dict.fromkeys(("grep", "find", "ls", "tool_search"), Kind.SEARCH)
_ERRORS = (
    (Status.BLOCKED, ("breaker denied this call (", "breaker halted this turn ")),
    (Status.CANCELLED, ("Operation aborted", "Command aborted")),
)
# Pi's own words around a command's output. One that is cut names a new file each time.
_REMARKS = re.compile(
    r"\A\(no output\)|Full output: [^\n]{1,500}\]$|^Command exited with code \d+\Z", re.MULTILINE
)


def call(tool: str, arguments: Any, cwd: str, id: str) -> Call:
    match tool, arguments:
        case "bash" | "powershell", {"command": str(command)}:
            return calls.shell_call(tool, command, cwd=cwd, id=id)
        case "read", {"path": str(path)}:
            start, count = (number(arguments.get(name)) for name in ("offset", "limit"))
            return calls.read_call(tool, path, start=start, count=count, cwd=cwd, id=id)
        case "write", {"path": str(path), "content": str(content)}:
            return calls.write_call(tool, path, content, cwd=cwd, id=id)
        case "edit", {"path": str(path), "edits": [*edits]}:
            pairs = [
                (str(each.get("oldText")), str(each.get("newText")))
                for each in edits
                if isinstance(each, dict)
            ]
            return calls.edit_call(tool, path, pairs, cwd=cwd, id=id)
    return calls.tool_call(tool, _KINDS.get(tool, Kind.OTHER), arguments, id=id)


def result(call: Call, response: dict[str, Any]) -> Result:
    text, status = text_of(response.get("content")), Status.OK
    if response.get("isError"):
        status = next((status for status, openings in _ERRORS if text.startswith(openings)), Status.FAILED)
    return summarise(call, _REMARKS.sub("", text) if call.tool in ("bash", "powershell") else text, status)
