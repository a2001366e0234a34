"""Reducing a tool call to what the detectors compare. Adapters pick the function that fits the tool."""

import os
from collections.abc import Sequence
from itertools import islice

from breaker.describe import noise, sketches
from breaker.describe.shell import effects, is_prose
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
# One call of these moves one step. A tool that runs tests cannot be put in a loop, as a command can.
_STEPWISE_TOOLS = (b"press", b"key", b"scroll", b"swipe", b"step", b"test")
_BRIEF_SECONDS = 5
_SEPARATORS = str.maketrans("[]{},", "     ")
_PATCH_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ")


def shell_call(tool: str, command: str, *, cwd: str = "", id: str = "") -> Call:
    """A command line, which may read, search, edit, wait or run something."""
    command = command.strip()
    does = effects(command)
    # After `cd x && ...` the harness reports x as the folder, and the same call must stay the same.
    key = digest(command, "" if command.startswith("cd ") else cwd)
    call = Call(tool=tool, kind=Kind.RUN, key=key, id=id, label=command, check=does.check, sleeps=does.sleeps)
    call.target, call.words = digest(cwd, *sorted(does.operands)), sketches.of_words(command)
    call.prose = does.prose
    call.brief, call.stepwise = does.sleeps and does.seconds < _BRIEF_SECONDS, does.keys
    call.idle = not (does.operands or does.changes or does.sleeps or "$" in command or "`" in command)
    if does.changes:
        call.change, call.paths = key, _resolve(does.written, cwd)
        # A redirection writes the whole file again.
        call.spot = _spot(call.paths, "" if does.overwrites else command) if call.paths else ""
    if does.runs:
        call.program = _short(does.runs)
        return call
    if does.changes:
        call.kind, call.blind = Kind.EDIT, ">>" not in command  # to append again is not harmless
    elif does.read and not does.looks:
        call.kind, call.paths = Kind.READ, _resolve(does.read, cwd)
        call.lines = does.lines if len(does.read) == 1 and len(does.lines) == 2 else []
    elif does.looks:
        call.kind = Kind.SEARCH
        call.words = sketches.of_words(" ".join(does.prose)) or call.words
    elif does.sleeps:
        call.kind = Kind.WAIT
    return call


def read_call(tool: str, path: str, *, start: int = 0, count: int = 0, cwd: str = "", id: str = "") -> Call:
    """Reading `count` lines from line `start`. Zero is the beginning, or all the rest."""
    call = _file_call(tool, Kind.READ, f"[{start},{count}]", _resolve([path], cwd), id)
    call.words = sketches.of_words(call.label)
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
    call = _file_call(tool, Kind.EDIT, f'"{digest(content)}"', _resolve([path], cwd), id)
    call.whole, call.words = True, sketches.of_words(content)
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
    # A to-do list in another order is the same list.
    compared = " ".join(sorted(text.translate(_SEPARATORS).split())) if kind == Kind.NOTE else text
    call = _file_call(tool, kind, compared, list(paths), id)
    call.label = " ".join([tool, *(paths or [text])])
    if kind not in (Kind.NOTE, Kind.EDIT) and not paths:
        named, call.prose = _named_and_prose(arguments)
        call.target, call.words = digest(tool, *named), sketches.of_words(" ".join(call.prose or named))
    if kind == Kind.OTHER:
        call.program, call.stepwise = _short(tool), _is_stepwise(tool, arguments)
        name = tool.rpartition("__")[2].lower()
        call.change = call.key if any(verb in name for verb in _ACTING_TOOLS) else ""
    call.sleeps = kind == Kind.WAIT
    call.exempt |= tool.endswith("take_break")
    return call


def stop_call(tool: str, arguments: object, *, id: str = "") -> Call:
    """A harness's own way to end a goal, a schedule or a task."""
    call = tool_call(tool, Kind.NOTE, arguments, id=id)
    call.exempt = True
    return call


def _file_call(tool: str, kind: Kind, arguments: str, paths: list[str], id: str) -> Call:
    call = Call(tool=tool, kind=kind, key=digest(tool, arguments, *paths), id=id, paths=paths)
    call.label, call.target = " ".join([tool, *paths]), digest(tool, *paths)
    if kind == Kind.EDIT:
        call.change, call.exempt = call.key, bool(paths) and all(map(_is_handoff, paths))
    return call


def _named_and_prose(arguments: object) -> tuple[list[str], list[str]]:
    """The arguments that say what a call is about, and those that can be reworded. A cursor is neither."""
    named, prose = [], []
    for name, value in arguments.items() if isinstance(arguments, dict) else [("", arguments)]:
        if isinstance(value, str) and is_prose(value):
            prose.append(value)
        elif not noise.is_incidental(str(name)):
            text = value if isinstance(value, str | int) else compact(value, sort_keys=True)
            named.append(f"{name}={text}")
    return sorted(named), prose


def _is_stepwise(tool: str, arguments: object) -> bool:
    action = arguments.get("action") or arguments.get("kind") if isinstance(arguments, dict) else None
    name = f"{tool.rpartition('__')[2]} {action if isinstance(action, str) else ''}"
    return any(word.removesuffix(b"s") in _STEPWISE_TOOLS for word in sketches.words(name))


def _is_handoff(path: str) -> bool:
    if not path.endswith(".md"):
        return False
    return os.path.normpath(path).replace("\\", "/").split("/")[-3:-1] == [".histori", "handoffs"]


def _replacement(tool: str, paths: list[str], old: str, new: str, id: str) -> Call:
    before, after = digest(old), digest(new)
    call = _file_call(tool, Kind.EDIT, f'["{before}","{after}"]', paths, id)
    call.words = sketches.of_words(new)
    if "\n" not in old.strip():
        call.spot = _spot(paths, old)
    if old != new:
        call.reverses = digest(tool, f'["{after}","{before}"]', *paths)
        olds, news = _lines(old), _lines(new)
        call.removes, call.adds = _only_in(olds, news), _only_in(news, olds)
    return call


def _spot(paths: list[str], text: str) -> str:
    return _short("".join(paths) + sketches.without_numbers(text))


def _lines(text: str) -> dict[str, None]:
    return dict.fromkeys(map(str.strip, text[:_MAX_EDIT_CHARS].split("\n")))


def _only_in(lines: dict[str, None], others: dict[str, None]) -> list[str]:
    own = (line for line in lines if line not in others and line.strip("(){}[];,"))
    return [_short(line) for line in islice(own, _MAX_LINES)]


def _short(text: str) -> str:
    return digest(text)[:5]


def _resolve(paths: Sequence[str], cwd: str) -> list[str]:
    whole = (os.path.normpath(os.path.join(cwd, path))[-_MAX_PATH_CHARS:] for path in paths if path)
    return list(dict.fromkeys(whole))[:_MAX_PATHS]
