"""The one entry point for every hook event, and the boundary at which breaker fails open."""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from breaker import harnesses
from breaker.errors import BreakerError
from breaker.harnesses.protocol import Payload
from breaker.model.events import Attempted, Prompted
from breaker.model.incidents import Action
from breaker.model.prompts import fingerprint
from breaker.model.request import Request
from breaker.model.verdict import Verdict
from breaker.session import handle, peek
from breaker.store import calm, logs, roster, user_store
from breaker.store.paths import find_project
from breaker.system import processes


class Voice(NamedTuple):
    """What depends on how breaker was installed."""

    reword: Callable[[str], str] = str
    """Changes a line that only the person sees."""
    answer: Callable[[str, Path, Request, float], str | None] = lambda *_: None
    """Runs a prompt that is a command of breaker's, and returns what that says."""


_PLAIN = Voice()

MAX_INPUT_BYTES = 1 << 26
INPUT_SECONDS = 3


def main(harness: str, voice: Voice = _PLAIN) -> None:
    """Answer the event on stdin. It never raises: several harnesses take an exit status as a denial."""
    try:
        ticket = Path(os.environ[calm.TICKET]) if calm.TICKET in os.environ else None
        now = ticket.stat().st_mtime if ticket and ticket.exists() else time.time()
        if reply := respond(harness, json.loads(_read_input()), now, voice, ticket):
            print(json.dumps(reply), flush=True)
    except BaseException as error:
        _record(error, harness, ".", "", time.time())


@user_store.kept_open()
def respond(
    harness: str, payload: Payload, now: float, voice: Voice = _PLAIN, ticket: Path | None = None
) -> Payload | None:
    """With a `ticket`, this runs in the background: the harness has gone on, and reads no reply."""
    adapter = harnesses.hooks(harnesses.sender(harness, payload))
    if not (request := adapter.parse(payload, os.environ, now)):
        return None
    request.from_hook, request.heard = True, request.heard and not ticket
    for event in request.events if ticket else []:
        if isinstance(event, Attempted):
            event.deniable, event.ran = False, True
    try:
        calm.wait_for_earlier(request.session, ticket)
        project = _project(request)
        if (prompt := _persons_prompt(project, request)) and (
            said := voice.answer(prompt, project, request, now)
        ):
            return adapter.reply(payload, Verdict(action=Action.HALT, reason=said))
        context = handle(project, request, now)
    except Exception as error:
        calm.unmark(str(request.session))
        if not _record(error, request.harness, request.folder, str(request.session), now):
            return None
        return adapter.reply(
            payload, Verdict(notices=[f"breaker is off until this is mended: {logs.explain(error)}"])
        )
    if not context:
        return None
    return adapter.reply(
        payload, replace(context.verdict, notices=list(map(voice.reword, context.verdict.notices)))
    )


def _persons_prompt(project: Path, request: Request) -> str:
    """An agent can schedule a prompt, so those do not count."""
    prompt = next((each.text for each in request.events if isinstance(each, Prompted) and each.human), "")
    is_scheduled = prompt and fingerprint(prompt) in peek(project, request.harness, request.session).scheduled
    return "" if is_scheduled else prompt


def _project(request: Request) -> Path:
    """A session stays with its project, even if the agent deletes what marked that folder as one."""
    with suppress(BreakerError, OSError):
        if (known := roster.project_of(request)) and known.is_dir():
            return known
    return find_project(request.folder)


def _read_input() -> str:
    with open(0, "rb") as stdin:
        complaint = "the harness did not close the hook's input"
        data = processes.within(INPUT_SECONDS, lambda: stdin.read(MAX_INPUT_BYTES + 1), complaint)
    if len(data) > MAX_INPUT_BYTES:
        raise ValueError(f"the hook's input is over the limit of {MAX_INPUT_BYTES:,} bytes")
    return data.decode("utf-8-sig", errors="replace")


def _record(error: BaseException, harness: str, folder: str, session: str, now: float) -> bool:
    """Put the error where `breaker status` shows it. Returns False if it is there already."""
    with suppress(Exception):
        return logs.add_error(find_project(folder), harness, session, error, now)
    return True
