"""Describing a call to a tool that breaker has never seen, from its name and its arguments."""

import json
import os
import re
from typing import Literal, get_args

from breaker.describe import calls
from breaker.describe.results import summarise, text_of
from breaker.model import calls as model
from breaker.model.calls import Call, Result, Status
from breaker.model.hashes import digest

Kind = Literal["read", "search", "edit", "write", "run", "test", "build", "lint", "wait", "note", "other"]

# The first row with a word of the tool's name decides: `todo_write` is a note, `search_replace` an edit.
_KINDS: dict[Kind, str] = {
    "note": "todo todos plan think",
    "wait": "wait sleep poll",
    "edit": "edit replace patch insert append delete remove rename move",
    "write": "write create save",
    "search": "search grep glob find list ls",
    "read": "read view cat open",
    "test": "test tests pytest build lint typecheck",
    "run": "bash shell sh exec execute run terminal command cmd",
}
_CHECKS = ("test", "build", "lint")
_PATHS = ("path", "file_path", "filepath", "filename", "file")
_OLD, _NEW = ("old_string", "old_str", "old_text", "old"), ("new_string", "new_str", "new_text", "new")


def call(tool: str, args: object, kind: Kind | None, path: str, cwd: str) -> Call:
    if kind not in (None, *get_args(Kind)):
        raise ValueError(f"kind must be one of {', '.join(get_args(Kind))}, not {kind!r}.")
    args = _as_json(_parsed(args))
    fields = args if isinstance(args, dict) else {}
    named_path, command = _first(fields, _PATHS), _first(fields, ("command", "cmd"))
    if named_path:  # an editor's command, such as `view`
        kind = kind or _guess(command)
    kind = kind or _guess(tool) or ("run" if command and not named_path else "other")
    text = json.dumps(args, sort_keys=True)
    if command and kind in ("run", *_CHECKS):  # a reworded description is the same call
        text = json.dumps(dict(fields, description=None), sort_keys=True)
    found = _describe(tool, kind, args, args if isinstance(args, str) else command, path or named_path, cwd)
    # Without `kind`, and without a path that the arguments repeat, so that `check` may leave them out.
    repeated = json.dumps(os.path.basename(path))[1:-1] in text
    found.key = digest(tool, text, "" if repeated else path)
    found.check |= kind in _CHECKS
    if args is None and not path:
        found.label = tool
    if found.change and not found.reverses:
        found.change = found.key
    return found


def result(call: Call, ok: bool, output: object, exit_code: int | None) -> Result:
    status = Status.OK if ok and not exit_code else Status.FAILED
    if output is None:
        # Unknown is not empty: another call is taken to bring something else, and an edit to have helped.
        return Result(
            status=status, digest=digest(call.key, status, str(exit_code)), confirms=status is Status.OK
        )
    text = output.decode(errors="replace") if isinstance(output, bytes) else text_of(_as_json(output))
    return summarise(call, text, status)


def _describe(tool: str, kind: Kind, args: object, command: str, path: str, cwd: str) -> Call:
    fields = args if isinstance(args, dict) else {}
    if kind in ("run", *_CHECKS) and command:
        return calls.shell_call(tool, command, cwd=cwd)
    if kind == "edit" and path and (old := _first(fields, _OLD)):
        return calls.edit_call(tool, path, [(old, _first(fields, _NEW))], cwd=cwd)
    paths = calls.read_call(tool, path, cwd=cwd).paths if kind in ("read", "edit", "write") else []
    plain_kind = "run" if kind in _CHECKS else "edit" if kind == "write" else kind
    found = calls.tool_call(tool, model.Kind(plain_kind), args, paths=paths)
    found.whole = kind == "write" and bool(paths)
    return found


def _parsed(args: object) -> object:
    """Some model APIs hand over the arguments as JSON text."""
    try:
        return json.loads(args) if isinstance(args, str) and args.startswith("{") else args
    except ValueError, RecursionError:
        return args


def _as_json(value: object) -> object:
    try:
        return value if isinstance(value, str) else json.loads(json.dumps(value, default=repr))
    except TypeError, ValueError, RecursionError:  # keys that JSON lacks, or a cycle
        return repr(value)


def _guess(name: str) -> Kind | None:
    words = {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name[:100])}
    return next((kind for kind, names in _KINDS.items() if words.intersection(names.split())), None)


def _first(fields: dict[str, object], names: tuple[str, ...]) -> str:
    return next((value for name in names if isinstance(value := fields.get(name), str)), "")
