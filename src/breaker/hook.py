"""The one entry point for every hook event, and the boundary at which breaker fails open."""

import json
import os
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import replace

from breaker import harnesses
from breaker.errors import BreakerError
from breaker.harnesses.protocol import Payload
from breaker.model.request import Request
from breaker.model.verdict import Verdict
from breaker.session import handle
from breaker.store.logs import add_error
from breaker.store.paths import find_project

Reword = Callable[[str], str]
"""Changes a line that only the person sees."""

MAX_INPUT_BYTES = 1 << 26
INPUT_SECONDS = 3


def main(harness: str, reword: Reword = str) -> None:
    """Answer the event on stdin. It always exits 0: several harnesses take another status as a denial."""
    try:
        if reply := respond(harness, json.loads(_read_input()), time.time(), reword):
            print(json.dumps(reply), flush=True)
    except BaseException as error:
        _record(error, harness)


def respond(harness: str, payload: Payload, now: float, reword: Reword = str) -> Payload | None:

    adapter = harnesses.hooks(harnesses.sender(harness, payload))
    if not (request := adapter.parse(payload, os.environ, now)):
        return None
    try:
        context = handle(find_project(request.folder), request, now)
    except Exception as error:
        if _record(error, request.harness, request) and isinstance(error, BreakerError | OSError):
            return adapter.reply(payload, Verdict(notices=[f"breaker is off until this is mended: {error}"]))
        return None
    if not context:
        return None
    return adapter.reply(
        payload, replace(context.verdict, notices=list(map(reword, context.verdict.notices)))
    )


def _read_input() -> str:
    def give_up(*_: object) -> None:
        raise TimeoutError("the harness did not close the hook's input")

    if sys.platform != "win32":  # there, the harness's own timeout has to do
        signal.signal(signal.SIGALRM, give_up)
        signal.alarm(INPUT_SECONDS)
    with open(0, "rb") as stdin:
        data = stdin.read(MAX_INPUT_BYTES + 1)
    if sys.platform != "win32":
        signal.alarm(0)
    if len(data) > MAX_INPUT_BYTES:
        raise ValueError(f"the hook's input is over the limit of {MAX_INPUT_BYTES:,} bytes")
    return data.decode("utf-8-sig", errors="replace")


def _record(error: BaseException, harness: str, request: Request | None = None) -> bool:
    """Put the error where `breaker status` shows it. Returns whether it is news."""
    try:
        folder, session = (request.folder, request.session) if request else (os.getcwd(), "")
        return add_error(find_project(folder), harness, str(session), error, time.time())
    except Exception:
        return False
