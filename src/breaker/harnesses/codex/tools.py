"""Codex's tools and their results, under the names that its hooks use and those in its rollouts."""

import json
import re
from typing import Any

from breaker.describe import calls
from breaker.describe.results import summarise, text_of
from breaker.model.calls import Call, Kind, Result, Status

_SHELLS = ("Bash", "exec_command", "shell", "shell_command", "local_shell")
_WAITS = ("wait", "wait_agent", "sleep", "list_agents")
_NOTES = ("update_plan", "request_user_input", "get_goal")
_STOPS = ("update_goal", "close_agent", "interrupt_agent")
_HEADER = re.compile(
    r"(?:(?:Command: |Chunk ID: |Wall time|Process (?:exited|running) |Exit code: |Original token count: "
    r"|Total output lines: |Script (?:completed|failed|running|terminated))[^\n]*+\n){1,8}Output:\n*+"
)
_FAILED = re.compile(r"(?m)^(?:(?:Process exited with code|Exit code:) -?[1-9]|Script failed)")
_STATUSES = (
    (Status.BLOCKED, ("Command blocked by PreToolUse hook", "Tool call blocked by PreToolUse hook")),
    (Status.REFUSED, ("aborted by user", "exec command rejected by user", "patch rejected by user")),
    (Status.FAILED, ("apply_patch verification failed", "exec_command failed", "write_stdin failed")),
)


def call(tool: str, arguments: Any, cwd: str, id: str) -> Call:
    """`arguments` is a hook's `tool_input`, or a rollout's parsed arguments or raw input."""
    fields = arguments if isinstance(arguments, dict) else {"command": arguments}
    text = fields.get("command") or fields.get("cmd") or fields.get("input")
    if isinstance(text, list):
        text = str(text[-1]) if text[1:2] in (["-c"], ["-lc"]) else " ".join(map(str, text))
    if tool == "apply_patch" and isinstance(text, str):
        return calls.patch_call(tool, text, cwd=cwd, id=id)
    if tool in _SHELLS and isinstance(text, str):
        return calls.shell_call("Bash", text, cwd=str(fields.get("workdir") or cwd), id=id)
    name = tool.removeprefix("collaboration").removeprefix("clock")
    if name.endswith(_STOPS) and not name.startswith("mcp__"):
        return calls.stop_call(name, arguments, id=id)
    if name in _WAITS or (name == "write_stdin" and not fields.get("chars")):
        return calls.tool_call(name, Kind.WAIT, arguments, id=id)
    return calls.tool_call(name, Kind.NOTE if name in _NOTES else Kind.OTHER, arguments, id=id)


def result(call: Call, response: Any, exit_code: int | None = None) -> Result:
    """`response` is a hook's `tool_response` or a rollout's output. Pass `exit_code` where it is known."""
    failed = bool(exit_code)
    if isinstance(response, dict) and "content" in response:
        response, failed = response["content"], failed or bool(response.get("isError"))
    text = text_of(response)
    if header := _HEADER.match(text):
        text, failed = text[header.end() :], failed or bool(_FAILED.search(header[0]))
    text, code = _unwrap(text.removeprefix("Script error:\n"))
    status = Status.FAILED if failed or code else Status.OK
    status = next((name for name, starts in _STATUSES if text.startswith(starts)), status)
    found = summarise(call, text, status)
    found.pending |= call.sleeps and bool(header and " running" in header[0])
    return found


def _unwrap(text: str) -> tuple[str, object]:
    """The output and exit code of a result that was printed as a JSON object."""
    if text.startswith("{") and '"output"' in text[:300]:
        try:
            fields = json.loads(text)
            return str(fields["output"]), (fields.get("metadata") or fields).get("exit_code")
        except ValueError, KeyError, AttributeError:
            pass  # the command's own output
    return text, None
