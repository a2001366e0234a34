"""Reducing a tool call to what the detectors compare. Adapters pick the function that fits the tool."""

import os
from collections.abc import Sequence

from breaker.describe.shell import effects
from breaker.model.calls import Call, Kind
from breaker.model.hashes import digest
from breaker.model.records import compact

_MAX_EDIT_CHARS = 20_000
_MAX_LINES = 16
_MAX_PATHS = 8
_MAX_PATH_CHARS = 300
# A subagent, or a tool with one of these in its name, may have changed what the next call finds.
_ACTING_TOOLS = (
    *("agent", "task", "edit", "write", "replace", "insert", "create", "update", "delete", "start"),
    *("click", "navigate", "press", "fill", "scroll", "swipe", "drag", "hover", "resize", "reload"),
    *("select_", "browser_type", "computer"),
)
_PATCH_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ")


def shell_call(tool: str, command: str, *, cwd: str = "", id: str = "") -> Call:
    """A command line, which may read, search, edit, wait or run something."""
    command = command.strip()
    does = effects(command)
    # After `cd x && ...` the harness reports x as the folder, and the same call must stay the same.
    key = digest(command, "" if command.startswith("cd ") else cwd)
    call = Call(tool=tool, kind=Kind.RUN, key=key, id=id, label=command, check=does.check, sleeps=does.sleeps)
    if does.changes:
        call.change, call.paths = key, _resolve(does.written, cwd)
    if does.runs:
        call.program = _short(does.runs)
        return call
    if does.changes:
        call.kind = Kind.EDIT
    elif does.read and not does.looks:
        call.kind, call.paths = Kind.READ, _resolve(does.read, cwd)
        call.lines = does.lines if len(does.read) == 1 and len(does.lines) == 2 else []
    elif does.looks:
        call.kind = Kind.SEARCH
    elif does.sleeps:
        call.kind = Kind.WAIT
    return call


def read_call(tool: str, path: str, *, start: int = 0, count: int = 0, cwd: str = "", id: str = "") -> Call:
    """Reading `count` lines from line `start`. Zero is the beginning, or all the rest."""
    call = tool_call(tool, Kind.READ, [start, count], paths=_resolve([path], cwd), id=id)
    if count > 0 and start >= 0:
        call.lines = [max(start, 1), max(start, 1) + count - 1]
    return call


def edit_call(
    tool: str, path: str, replacements: Sequence[tuple[str, str]], *, cwd: str = "", id: str = ""
) -> Call:
    """Replacing text in a file, given as pairs of old and new."""
    olds, news = ("\0".join(pair[side] for pair in replacements) for side in (0, 1))
    return _replacement(tool, _resolve([path], cwd), olds, news, id)


def write_call(tool: str, path: str, content: str, *, cwd: str = "", id: str = "") -> Call:
    """Writing a whole file."""
    call = tool_call(tool, Kind.EDIT, digest(content), paths=_resolve([path], cwd), id=id)
    call.whole = True
    return call


def patch_call(tool: str, patch: str, *, cwd: str = "", id: str = "") -> Call:
    """A patch in the `*** Begin Patch` format."""
    lines = patch.splitlines()
    paths = [line.partition(": ")[2].strip() for line in lines if line.startswith(_PATCH_HEADERS)]
    if not paths:
        return tool_call(tool, Kind.EDIT, patch, id=id)
    old, new = ("\n".join(line[1:] for line in lines if line.startswith((" ", sign))) for sign in "-+")
    call = _replacement(tool, _resolve(paths, cwd), old, new, id)
    call.key = digest(patch, cwd)
    others = [line for line in lines if line.startswith(("*** Move to: ", "*** Delete File: "))]
    call.exempt = not others and all(_is_handoff(os.path.join(cwd, path)) for path in paths)
    return call


def tool_call(tool: str, kind: Kind, arguments: object, *, paths: Sequence[str] = (), id: str = "") -> Call:
    """Any other tool. `arguments` is JSON, without descriptions of the call."""
    text = compact(arguments, sort_keys=True)
    key = digest(tool, text, *paths)
    label = " ".join([tool, *(paths or [text])])
    call = Call(
        tool=tool, kind=kind, key=key, id=id, paths=list(paths), label=label, sleeps=kind == Kind.WAIT
    )
    call.program = _short(tool) if kind == Kind.OTHER else ""
    acts = kind == Kind.OTHER and any(verb in tool.rpartition("__")[2].lower() for verb in _ACTING_TOOLS)
    call.change = key if kind == Kind.EDIT or acts else ""
    call.exempt = tool.endswith("take_break") or (
        kind is Kind.EDIT and bool(paths) and all(map(_is_handoff, paths))
    )
    return call


def stop_call(tool: str, arguments: object, *, id: str = "") -> Call:
    """A harness's own way to end a goal, a schedule or a task."""
    call = tool_call(tool, Kind.NOTE, arguments, id=id)
    call.exempt = True
    return call


def _is_handoff(path: str) -> bool:
    *folders, name = os.path.normpath(path).replace("\\", "/").split("/")
    return folders[-2:] == [".histori", "handoffs"] and name.endswith(".md")


def _replacement(tool: str, paths: list[str], old: str, new: str, id: str) -> Call:
    before, after = digest(old), digest(new)
    call = tool_call(tool, Kind.EDIT, [before, after], paths=paths, id=id)
    if old != new:
        call.reverses = tool_call(tool, Kind.EDIT, [after, before], paths=paths).change
        call.removes, call.adds = _lines_only_in(old, new), _lines_only_in(new, old)
    return call


def _lines_only_in(text: str, other: str) -> list[str]:
    shared = {line.strip() for line in other[:_MAX_EDIT_CHARS].split("\n")}
    lines = (line.strip() for line in text[:_MAX_EDIT_CHARS].split("\n"))
    own = [line for line in lines if line not in shared and line.strip("(){}[];,")]
    return [_short(line) for line in own[:_MAX_LINES]]


def _short(text: str) -> str:
    return digest(text)[:5]


def _resolve(paths: Sequence[str], cwd: str) -> list[str]:
    whole = (os.path.normpath(os.path.join(cwd, path))[-_MAX_PATH_CHARS:] for path in paths if path)
    return list(dict.fromkeys(whole))[:_MAX_PATHS]
