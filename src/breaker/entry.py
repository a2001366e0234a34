"""What the installed runtime starts: a hook, or a command for someone who has no `breaker` on their PATH."""

import os
import re
import sys
import time
from pathlib import Path

from breaker import hook
from breaker.commands import NAMES
from breaker.errors import BreakerError
from breaker.harnesses import person
from breaker.harnesses.command import STAND_IN
from breaker.model.request import Request
from breaker.store.paths import find_project
from breaker.system import programs
lazy from breaker.commands import parameters, typed  # most hooks need no views

_PROGRAM = rf"(?:breaker|~/{re.escape(STAND_IN)})"
# One argument at most, or "breaker allow should take a list" would be a command too.
_ARGUMENT = r"""(?: +--?\w+)*(?: +(?:"[^"]*"|'[^']*'|\S+))?(?: +--?\w+)*"""
_STEERING = "allow|reset|pause|resume|mode|status|log"
_TYPED = re.compile(rf"{_PROGRAM} (config(?: .*)?|(?:{_STEERING}){_ARGUMENT})")
_COLUMNS = 80


def main(arguments: list[str]) -> int:
    if arguments[0] != "command":
        hook.main(arguments[0], hook.Voice(reworded, answer))
        return 0
    name, *words = arguments[1:] or ["status"]
    try:
        if name not in NAMES:
            raise BreakerError(
                f"This copy has only these commands: {', '.join(NAMES)}. Install breaker for all."
            )
        text = " ".join(f"'{word}'" if " " in word and "'" not in word else word for word in words)
        print(_run(name, text, find_project(Path.cwd()), "", time.time()))
    except (BreakerError, OSError) as error:
        print(f"breaker: {reworded(str(error))}", file=sys.stderr)
        return 1
    return 0


def reworded(message: str) -> str:
    """After `pipx run`, the only command that is left is the runtime's."""
    if "`breaker " not in message or programs.find("breaker") or not (Path.home() / STAND_IN).exists():
        return message
    return re.sub(rf"`breaker (?=({'|'.join(NAMES)})\b)", f"`~/{STAND_IN} ", message)


def answer(prompt: str, project: Path, request: Request, now: float) -> str | None:
    """What a command that a person typed into the agent's prompt says. None for any other prompt."""
    found = _TYPED.fullmatch(prompt.strip().strip("`"))
    if not found or person.started_by_agent(request.session, os.environ):
        return None
    name, _, text = found[1].partition(" ")
    try:
        return _run(name, text, project, request.session, now)
    except typed.NotUnderstood:
        return None  # a sentence that happens to begin so
    except (BreakerError, OSError) as error:
        return f"breaker: {error}"


def _run(name: str, text: str, project: Path, session: str, now: float) -> str:
    return typed.run(name, text, parameters.Caller(project, lambda: now, _COLUMNS, session), reworded)
