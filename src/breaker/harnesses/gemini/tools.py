"""Gemini CLI's tools and their results."""

import os
from typing import Any

from breaker.describe import calls
from breaker.describe.results import summarise, text_of
from breaker.harnesses.arguments import line_range
from breaker.model.calls import Call, Kind, Result, Status

_SHELL = "run_shell_command"
_KINDS = {
    **dict.fromkeys(("grep_search", "glob", "list_directory", "google_web_search"), Kind.SEARCH),
    **dict.fromkeys(("read_background_output", "list_background_processes"), Kind.WAIT),
    **dict.fromkeys(
        ("write_todos", "update_topic", "ask_user", "enter_plan_mode", "exit_plan_mode"), Kind.NOTE
    ),
}
_TRAILERS = ("Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: ")
_FAILED = _TRAILERS[:2]


def call(tool: str, arguments: Any, cwd: str) -> Call:
    match tool, arguments:
        case "run_shell_command", {"command": str(command)}:
            return calls.shell_call(tool, command, cwd=_folder(cwd, arguments.get("dir_path")))
        case "complete_task", _:
            return calls.stop_call(tool, arguments)
        case "read_file", {"file_path": str(path)}:
            start, count = line_range(arguments.get("start_line"), arguments.get("end_line"))
            return calls.read_call(tool, path, start=start, count=count, cwd=cwd)
        case "write_file", {"file_path": str(path), "content": str(content)}:
            return calls.write_call(tool, path, content, cwd=cwd)
        case "replace", {"file_path": str(path), "old_string": str(old), "new_string": str(new)}:
            edit = calls.edit_call(tool, path, [(old, new)], cwd=cwd)
            edit.key += "*" if arguments.get("allow_multiple") else ""
            return edit
    return calls.tool_call(
        tool, Kind.NOTE if tool.startswith("tracker_") else _KINDS.get(tool, Kind.OTHER), arguments
    )


def result(call: Call, response: dict[str, Any]) -> Result:
    text = text_of(response.get("llmContent"))
    text = text.removeprefix("<untrusted_context>\n").removesuffix("\n</untrusted_context>")
    failed = bool(response.get("error"))
    if call.tool == _SHELL:
        if text.startswith("Command was cancelled by user"):
            return summarise(call, text, Status.REFUSED)
        # A command that fails is no error to Gemini CLI, and the process ids differ on every run.
        for trailer in reversed(_TRAILERS):
            rest, _, last = text.rpartition("\n")
            if last.startswith(trailer):
                text, failed = rest, failed or trailer in _FAILED
        text = "" if text == "Output: (empty)" else text.removeprefix("Output: ")
    return summarise(call, text, Status.FAILED if failed else Status.OK)


def _folder(cwd: str, inner: object) -> str:
    return os.path.normpath(os.path.join(cwd, inner)) if isinstance(inner, str) else cwd
