"""The slash commands. Each takes its arguments as one piece of text, just as it was typed."""

import json
import os
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from breaker.audit import lookup
from breaker.audit.incidents import Filter
from breaker.errors import BreakerError
from breaker.features import nudge
from breaker.model.wording import printable, quote
from breaker.plugin.slash import reworded
from breaker.store.paths import find_project, user_folder
from breaker.views.layout import as_text, text_of
from breaker.views.steering import goal, handoff, mode, pauses, reset, settings
from breaker.views.times import parse_duration
from breaker.views.watching import log, status

_REPORT = re.compile("(?P<all>--all *)?(?P<html>--html(?P<path> (?!.*--all$).+)?)?")
_COLUMNS = 74


class Request(NamedTuple):
    project: Path
    session: str
    arguments: str
    now: float


class Answer(NamedTuple):
    text: str = ""
    """For the person alone."""
    quoted: str = ""
    """A goal or a handoff, which is shown first, and just as it is."""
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
        answer = Answer(str(error), failed=True)
    shown = "\n\n".join(filter(None, (answer.quoted, reworded(answer.text))))
    text = shown and f"{asked['command']}\n{_verbatim(shown)}"
    print(json.dumps({"text": text, "context": answer.context, "failed": answer.failed}))


def _verbatim(text: str) -> str:
    """Claude Code shows an answer as Markdown."""
    fence = "`" + max(["``", *re.findall("`+", text)], key=len)
    return f"{fence}text\n{printable(text)}\n{fence}"


def _status(request: Request) -> Answer:
    return Answer(as_text(status.status(request.project, request.now, _session(request) or "")))


def _goal(request: Request) -> Answer:
    if request.arguments == "--clear":
        return Answer(goal.clear(request.project))
    if request.arguments:
        text, note = goal.pin(request.project, _unquoted(request.arguments), request.now)
    else:
        text, note = goal.show(request.project, request.now, request.session)
    return Answer(note, quoted=text)


def _log(request: Request) -> Answer:
    if (session := request.arguments.removeprefix("--session ")) != request.arguments:
        return Answer(as_text(log.log(request.project, request.now, Filter(session=session.strip()))))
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
    from breaker.views.audits import page, report, report_data

    if not (asked := _REPORT.fullmatch(request.arguments)):
        raise BreakerError(f"'{quote(request.arguments)}' is not understood. Use [--all] [--html [path]].")
    found = report_data.gather(request.project, everywhere=bool(asked["all"]))
    if not asked["html"]:
        return Answer(text_of(report.rows(found, _COLUMNS)))
    name = _unquoted((asked["path"] or "").strip())
    path = Path(os.path.expanduser(name) or Path(user_folder(), "report.html")).absolute()
    page.write(path, found, request.now)
    return Answer(f"Wrote {path}")


def _share(request: Request) -> Answer:
    from breaker.views.audits.share import offer

    offered = offer(request.project, request.arguments.removeprefix("--repo").strip() or None)
    link = offered.url and f"Nothing has been sent. To share it, open {offered.url}"
    return Answer("\n\n".join(filter(None, (offered.curves, *offered.notes, link))))


def _reset(request: Request) -> Answer:
    if not (session := _session(request)):
        return Answer("This session has nothing to reset.")
    return Answer(reset.reset(request.project, request.now, session))


def _pause(request: Request) -> Answer:
    seconds = parse_duration(request.arguments) if request.arguments else None
    return Answer(pauses.pause(request.project, request.now, seconds, None))


def _resume(request: Request) -> Answer:
    return Answer(pauses.resume(request.project, request.now, request.arguments or None))


def _config(request: Request) -> Answer:
    user = request.arguments.endswith(" --user") or " --user " in request.arguments
    match request.arguments.replace(" --user", "", 1).split(maxsplit=2):
        case []:
            return Answer(as_text(settings.describe(request.project)))
        case ["get", key]:
            return Answer(settings.value_of(request.project, key))
        case ["unset", key]:
            return Answer(settings.unset(request.project, key, user=user))
        case ["set", key, value]:
            done, caveats = settings.change(request.project, key, _unquoted(value), user=user)
            return Answer("\n".join([done, *caveats]))
    raise BreakerError(
        f"'{quote(request.arguments)}' is not understood. Use set KEY VALUE, get KEY or unset KEY."
    )


def _sessions(request: Request) -> Answer:
    from breaker.audit.sessions import known_sessions
    from breaker.views.audits import session_detail, sessions

    if request.arguments not in ("", "--all"):
        known, timeline = session_detail.find(request.project, request.arguments)
        return Answer(text_of(session_detail.detail(known, timeline, request.now, _COLUMNS)))
    everywhere = bool(request.arguments)
    every = known_sessions(request.project, everywhere=everywhere)
    return Answer(text_of(sessions.listing(every, every, everywhere, request.now, _COLUMNS)))


def _handoff(request: Request) -> Answer:
    if request.arguments:
        return Answer(quoted=handoff.find(request.project, request.arguments).text)
    return Answer(text_of(handoff.listing(request.project, request.now, handoff.DEFAULT_LIMIT, _COLUMNS)))


def _unquoted(text: str) -> str:
    """People type quotes here as they would in a shell."""
    inner = text[1:-1]
    return inner if inner and text[0] == text[-1] and text[0] in "'\"" and text[0] not in inner else text


def _session(request: Request) -> str | None:
    """The one that is named, else the caller's if it has a journal."""
    known = (opened.session for opened in lookup.sessions(request.project))
    return request.arguments or (request.session if request.session in known else None)


COMMANDS: dict[str, Callable[[Request], Answer]] = {
    "status": _status,
    "goal": _goal,
    "log": _log,
    "break": _break,
    "mode": _mode,
    "report": _report,
    "share": _share,
    "reset": _reset,
    "pause": _pause,
    "resume": _resume,
    "config": _config,
    "sessions": _sessions,
    "handoff": _handoff,
}
