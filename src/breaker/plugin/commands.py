"""The slash commands, as plugin/mod.js asks for them."""

import json
import re
import sys
import time
from pathlib import Path

from breaker.commands import NAMES, typed
from breaker.commands.parameters import Caller
from breaker.errors import BreakerError
from breaker.features import nudge
from breaker.model.wording import printable
from breaker.plugin.slash import reworded
from breaker.store.paths import find_checkout, find_project

COMMANDS = (*NAMES, "break")
_COLUMNS = 74


def main() -> None:
    """In the answer, `text` is for the person alone, and `context` for the agent."""
    asked = json.load(sys.stdin.buffer)
    name, arguments = asked["command"], asked["arguments"].strip()
    caller = Caller(find_project(asked["cwd"]), time.time, _COLUMNS, asked["session_id"])
    answer = {"text": "", "context": "", "failed": False}
    try:
        if name == "break":
            answer["context"] = _ask_for_handoff(caller, find_checkout(asked["cwd"]), arguments)
        else:
            answer["text"] = _fenced(name, typed.run(name, arguments, caller, reworded))
    except (BreakerError, OSError) as error:
        answer |= {"text": _fenced(name, reworded(str(error))), "failed": True}
    print(json.dumps(answer))


def _ask_for_handoff(caller: Caller, checkout: Path, stress: str) -> str:
    how = nudge.request(checkout, caller.session, caller.now)
    return f"{how}\n\nThe user adds: {stress}" if stress else how


def _fenced(name: str, text: str) -> str:
    """Claude Code shows an answer as Markdown."""
    fence = "`" + max(["``", *re.findall("`+", text)], key=len)
    return f"{name}\n{fence}text\n{printable(text)}\n{fence}"
