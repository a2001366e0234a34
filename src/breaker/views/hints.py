"""Commands for the person to type, which work from the folder that they are in."""

import os
import re
from dataclasses import replace
from pathlib import Path

from breaker import harnesses, system
from breaker.model.incidents import Scope
from breaker.spend.summary import Summary
from breaker.system import programs
from breaker.views.layout import Line
lazy from breaker.engine import messages
lazy from breaker.harnesses import presence

_PLAIN_ID = re.compile("[A-Za-z0-9][A-Za-z0-9_-]*")
_NEEDS_PROJECT = re.compile("`(?=breaker (?!config set --user ))")


def way_on(scope: Scope, name: str) -> str:
    """What the hook said at a halt, for someone who is not in that session. `name` is its short id."""
    text = messages.way_on(scope).replace("breaker reset`", f"breaker reset {argument(name)}`")
    return text.replace("breaker allow`", f"breaker allow --session {argument(name)}`")


def for_project(text: str, project: Path, current: Path) -> str:
    return text if project == current else _NEEDS_PROJECT.sub(lambda _: f"`{_cd(project)}", text)


def line_for_project(line: Line, project: Path, current: Path) -> Line:
    text, remedy = (for_project(each, project, current) for each in (line.text, line.remedy))
    return replace(line, text=text, remedy=remedy)


def resume(summary: Summary, folder: str) -> str:
    """The command that opens a session again; empty if there is none, or its folder is gone."""
    harness, session = summary.harness, summary.session
    if harness not in harnesses.NAMES or not summary.calls:  # one refused at its prompt has nothing to open
        return ""
    command = presence.launcher(harness).RESUME
    if not command or not _PLAIN_ID.fullmatch(session) or not os.path.isdir(folder):
        return ""
    cd = "" if Path(folder).samefile(Path.cwd()) else _cd(Path(folder))
    return f"`{cd}{command.format(session)}`"


def argument(text: str) -> str:
    """An id or a path comes from a file that an agent can write."""
    return programs.quote(text)


def _cd(folder: Path) -> str:
    if system.WINDOWS:  # its own PowerShell has no &&
        return f"cd {argument(str(folder))}; "
    if folder.is_relative_to(Path.home()):
        return f"cd ~/{argument(str(folder.relative_to(Path.home())))} && "
    return f"cd {argument(str(folder))} && "
