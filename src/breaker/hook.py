"""The one entry point for every hook event, and the boundary at which breaker fails open."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import sys
import time

from breaker import harnesses
from breaker.errors import BreakerError
from breaker.lean import json, patterns
from breaker.store.folders import find_project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

    from breaker.core.delivery import Delivery
    from breaker.harnesses.protocol import Payload

    Reword = Callable[[str], str]
    """Changes a line that only the person sees."""

MAX_INPUT_BYTES = 1 << 26
INPUT_SECONDS = 3


def main(harness: str, cache_folder: str = "", reword: Reword = str) -> NoReturn:
    """Answer the event on stdin. It always exits 0: several harnesses take another status as a denial."""
    try:
        if cache_folder:
            patterns.use_cache(cache_folder)
        if reply := respond(harness, json.loads(_read_input()), reword):
            with open(1, "wb") as stdout:
                stdout.write(json.dumps(reply).encode())
    except BaseException as error:
        _record(error, harness)
    finally:
        os._exit(0)  # an orderly shutdown takes a tenth of the hook's time


def respond(harness: str, payload: Payload, reword: Reword = str) -> Payload | None:
    from breaker.core.verdict import Verdict
    from breaker.live.session import handle

    adapter, now = harnesses.hooks(harnesses.sender(harness, payload)), time.time()
    if not (delivery := adapter.parse(payload, os.environ, now)):
        return None
    try:
        visit = handle(find_project(delivery.folder), delivery, now)
    except Exception as error:
        if _record(error, delivery.harness, delivery) and isinstance(error, BreakerError | OSError):
            return adapter.reply(payload, Verdict(notices=[f"breaker is off until this is mended: {error}"]))
        return None
    if not visit:
        return None
    return adapter.reply(payload, visit.verdict.but(notices=list(map(reword, visit.verdict.notices))))


def _read_input() -> bytes:
    def give_up(*_: object) -> None:
        raise TimeoutError("the harness did not close the hook's input")

    if sys.platform != "win32":  # there, the harness's own timeout has to do
        _signal.signal(_signal.SIGALRM, give_up)
        _signal.alarm(INPUT_SECONDS)
    with open(0, "rb") as stdin:
        data = stdin.read(MAX_INPUT_BYTES + 1)
    if sys.platform != "win32":
        _signal.alarm(0)
    if len(data) > MAX_INPUT_BYTES:
        raise ValueError(f"the hook's input is over the limit of {MAX_INPUT_BYTES:,} bytes")
    return data


def _record(error: BaseException, harness: str, delivery: Delivery | None = None) -> bool:
    """Put the error where `breaker status` shows it. Returns whether it is news."""
    try:
        from breaker.store.logs import add_error

        folder, session = (delivery.folder, delivery.session) if delivery else (os.getcwd(), "")
        return add_error(find_project(folder), harness, str(session), error, time.time())
    except Exception:
        return False
