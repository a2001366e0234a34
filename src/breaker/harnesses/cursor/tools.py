"""Cursor's tools and their results."""

import json
from typing import Any

from breaker.describe import calls
from breaker.describe.results import summarise, text_of
from breaker.harnesses.arguments import number
from breaker.model.calls import Call, Kind, Result, Status

_KINDS = {
    "Grep": Kind.SEARCH,
    "Glob": Kind.SEARCH,
    "Write": Kind.EDIT,
    "Delete": Kind.EDIT,
    "Await": Kind.WAIT,
}


def call(tool: str, arguments: Any, cwd: str, id: str) -> Call:
    match tool, arguments:
        case "Shell", {"command": str(command)}:
            return calls.shell_call(tool, command, cwd=str(arguments.get("working_directory") or cwd), id=id)
        case "Read", {"file_path": str(path)} if _is_terminal_output(path):
            return calls.tool_call(tool, Kind.WAIT, None, paths=[path], id=id)
        case "Read", {"file_path": str(path)}:
            start, count = number(arguments.get("offset")), number(arguments.get("limit"))
            return calls.read_call(tool, path, start=start, count=count, cwd=cwd, id=id)
        case "Write", {"file_path": str(path), "content": str(content)}:
            return calls.write_call(tool, path, content, cwd=cwd, id=id)
    return calls.tool_call(tool, _KINDS.get(tool, Kind.OTHER), arguments, id=id)


def result(call: Call, output: object) -> Result:
    """`output` is JSON in a string."""
    text = text_of(output)
    try:
        fields = json.loads(text)
    except ValueError:
        fields = None
    match fields:
        case {"exitCode": code}:
            printed = "".join(text_of(fields.get(name)) for name in ("output", "stdout", "stderr"))
            return summarise(call, printed, Status.FAILED if code else Status.OK)
    return summarise(call, text)


def failure(call: Call, message: object, kind: object) -> Result:
    return summarise(call, text_of(message), Status.BLOCKED if kind == "permission_denied" else Status.FAILED)


def _is_terminal_output(path: str) -> bool:
    """Cursor follows a background command by reading its terminal's file."""
    path = path.replace("\\", "/")
    return "/.cursor/projects/" in path and "/terminals/" in path
