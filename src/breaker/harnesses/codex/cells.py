"""The call inside a code-mode cell, for rollouts that record only the cell's JavaScript."""

import json
import re

from breaker.describe.calls import tool_call
from breaker.harnesses.codex import tools
from breaker.model.calls import Call, Kind

# These are compiled on first use: the hook imports this module, and needs none of them.
_STRING = r"""("(?>(?:[^"\\]++|\\.)*)"|'(?>(?:[^'\\]++|\\.)*)'|`(?>(?:[^`\\]++|\\.)*)`)"""
_TOOL = r"\btools\.(\w+)\("
_FIELD = rf"""(?s)\b(cmd|workdir|chars|session_id)["']?: ?(?:{_STRING}|(\d+))"""
_PATCH = rf"(?s)(?=.\*\*\* Begin Patch){_STRING}"


def nested(source: str) -> tuple[str, dict[str, str]]:
    """The tool that the cell calls and its literal arguments; `exec` if there is no single answer."""
    names = re.findall(_TOOL, source)
    fields: dict[str, str] = {}
    commands = []
    for name, string, number in re.findall(_FIELD, source):
        fields[name] = number or _text(string)
        commands += [fields[name]] * (name == "cmd")
    if "apply_patch" in names and (patch := re.search(_PATCH, source)):
        return "apply_patch", {"command": _text(patch[1])}
    if "write_stdin" in names and fields:
        return "write_stdin", fields
    if commands and "setTimeout" not in source:
        return "exec_command", fields | {"cmd": "\n".join(commands)}
    return (names[0] if len(set(names)) == 1 else "exec"), {"source": source}


def call(source: str, cwd: str, id: str) -> Call:
    if "setTimeout" in source and "apply_patch" not in source:
        return tool_call("exec", Kind.WAIT, source, id=id)
    return tools.call(*nested(source), cwd, id)


def _text(literal: str) -> str:
    try:
        return str(json.loads(literal))
    except ValueError:
        return literal[1:-1].replace("\\n", "\n")
