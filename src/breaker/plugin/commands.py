"""The slash commands. Each takes its arguments as one piece of text, just as it was typed."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from breaker.core.wording import printable, quote
from breaker.errors import BreakerError
from breaker.live import nudge
from breaker.store.folders import find_project, user_folder
from breaker.views import goal, log, lookup, mode, status
from breaker.views.lines import as_text


class Request(NamedTuple):
    project: str
    session: str
    arguments: str
    now: float


class Answer(NamedTuple):
    text: str = ""
    """For the person alone."""
    context: str = ""
    """For the agent, who then gets it with the prompt in the command's file."""
    failed: bool = False


def main() -> None:
    asked = json.load(sys.stdin.buffer)
    request = Request(
        find_project(asked["cwd"]), asked["session_id"], asked["arguments"].strip(), time.time()
    )
    try:
        answer = COMMANDS[asked["command"]](request)
    except (BreakerError, OSError) as error:
        answer = Answer(printable(str(error)), failed=True)
    # Claude Code puts the plugin's name before the first line, which would push that out of its columns.
    heading = f"{asked['command']}\n" if "\n" in answer.text else ""
    print(json.dumps(answer._replace(text=heading + answer.text)._asdict()))


def _status(request: Request) -> Answer:
    known = any(opened.session == request.session for opened in lookup.sessions(request.project))
    session = request.arguments or (request.session if known else "")
    return Answer(as_text(status.status(request.project, request.now, session)))


def _goal(request: Request) -> Answer:
    if request.arguments == "--clear":
        return Answer(goal.clear(request.project))
    if request.arguments:
        text, note = goal.pin(request.project, request.arguments, request.now)
    else:
        text, note = goal.show(request.project, request.now, request.session)
    return Answer(f"{text}\n\n{note}".strip())


def _log(request: Request) -> Answer:
    limit = request.arguments.removeprefix("--limit").strip() or str(log.DEFAULT_LIMIT)
    if not (limit.isdecimal() and len(limit) < 10):
        raise BreakerError(f"'{quote(limit)}' is not a number. For the latest five: /breaker:log 5")
    return Answer(as_text(log.log(request.project, request.now, limit=int(limit))))


def _break(request: Request) -> Answer:
    how = nudge.request(request.project, request.session, request.now)
    return Answer(context=how + (f"\n\nThe user adds: {request.arguments}" if request.arguments else ""))


def _mode(request: Request) -> Answer:
    name = request.arguments
    return Answer(as_text(mode.choose(request.project, name) if name else mode.show(request.project)))


def _report(request: Request) -> Answer:
    from breaker.views import page, report, report_data

    if not request.arguments:
        return Answer(as_text(report.report(request.project, request.now)))
    option, _, name = request.arguments.partition(" ")
    if option != "--html":
        raise BreakerError(
            f"'{quote(request.arguments)}' is no option. For a page: /breaker:report --html [path]"
        )
    path = Path(
        os.path.expanduser(name.strip().strip("'\"")) or Path(user_folder(), "report.html")
    ).absolute()
    page.write(path, report_data.gather(request.project), request.now)
    return Answer(printable(f"Wrote {path}"))


def _share(request: Request) -> Answer:
    from breaker.views.share import offer

    offered = offer(request.project, request.arguments.removeprefix("--repo").strip() or None)
    link = offered.url and f"Nothing has been sent. To share it, open {offered.url}"
    return Answer("\n\n".join(filter(None, (offered.curves, *offered.notes, link))))


COMMANDS: dict[str, Callable[[Request], Answer]] = {
    "status": _status,
    "goal": _goal,
    "log": _log,
    "break": _break,
    "mode": _mode,
    "report": _report,
    "share": _share,
}
