"""Cursor's tools and their results."""

from __future__ import annotations

from breaker.core import calls
from breaker.harnesses.arguments import number
from breaker.lean import json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from breaker.core.events import Call, Result

_KINDS = {"Grep": "search", "Glob": "search", "Write": "edit", "Delete": "edit", "Await": "wait"}


def call(tool: str, arguments: Any, cwd: str, id: str) -> Call:
    match tool, arguments:
        case "Shell", {"command": str(command)}:
            return calls.shell_call(tool, command, cwd=str(arguments.get("working_directory") or cwd), id=id)
        case "Read", {"file_path": str(path)} if _is_terminal_output(path):
            return calls.tool_call(tool, "wait", None, paths=[path], id=id)
        case "Read", {"file_path": str(path)}:
            start, count = number(arguments.get("offset")), number(arguments.get("limit"))
            return calls.read_call(tool, path, start=start, count=count, cwd=cwd, id=id)
        case "Write", {"file_path": str(path), "content": str(content)}:
            return calls.write_call(tool, path, content, cwd=cwd, id=id)
    return calls.tool_call(tool, _KINDS.get(tool, "other"), arguments, id=id)


def result(call: Call, output: object) -> Result:
    """`output` is JSON in a string."""
    from breaker.core.results import summarise, text_of

    text = text_of(output)
    try:
        fields = json.loads(text)
    except ValueError:
        fields = None
    match fields:
        case {"exitCode": code}:
            printed = "".join(text_of(fields.get(name)) for name in ("output", "stdout", "stderr"))
            return summarise(call, printed, "failed" if code else "ok")
    return summarise(call, text)


def failure(call: Call, message: object, kind: object) -> Result:
    from breaker.core.results import summarise, text_of

    return summarise(call, text_of(message), "blocked" if kind == "permission_denied" else "failed")


def _is_terminal_output(path: str) -> bool:
    """Cursor follows a background command by reading its terminal's file."""
    path = path.replace("\\", "/")
    return "/.cursor/projects/" in path and "/terminals/" in path
