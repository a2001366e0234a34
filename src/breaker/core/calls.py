"""Reducing a tool call to what the detectors compare."""

from __future__ import annotations

from breaker.core.events import Call
from breaker.lean import json
from breaker.lean.digest import digest


def shell_call(tool: str, command: str, *, cwd: str = "", id: str = "") -> Call:
    return Call(tool=tool, kind="run", key=digest(command.strip()), id=id, label=command)


def tool_call(tool: str, kind: str, arguments: object, *, paths: list[str], id: str = "") -> Call:
    key = digest(tool, json.dumps(arguments, sort_keys=True), *paths)
    return Call(tool=tool, kind=kind, key=key, id=id, paths=paths, label=" ".join([tool, *paths]))
