"""Telling a person who is not at the screen: through their own command, or else on the desktop."""

import os
import time
lazy import subprocess
lazy import tempfile

from breaker.errors import BreakerError
from breaker.features.context import Context
from breaker.model.config import Config
from breaker.model.events import Incident
from breaker.model.incidents import Action, Scope
from breaker.model.records import Json, compact
from breaker.model.times import format_time
from breaker.model.wording import quote
from breaker.store import logs, user_store
from breaker.store.paths import make_user_folder
from breaker.system import processes, programs

NOTICE = "BREAKER_NOTICE"
"""Set for the command, so that `breaker run` does not end it along with the agent."""
_TEST_SECONDS = 30
_QUIET_SECONDS = 6 * 3600
_MANY_SESSIONS = (Scope.RUN, Scope.DAY, Scope.PLAN, Scope.RESTARTS)


def on_event(context: Context) -> None:
    request = context.request
    for incident in context.verdict.incidents:
        if incident.urgent and _is_first(incident, context):
            event = "halt" if incident.action is Action.HALT else "warning"
            line = logs.entry(request.harness, request.session, incident)
            send(context.config, {"event": event, "project": str(context.project), **line})


def send(config: Config, record: Json) -> subprocess.Popen[bytes] | None:
    """Start the notice, and do not wait. None if there is no way to give one. `record` has a `reason`."""
    if not (command := config.notify_command or programs.desktop_notice(str(record["reason"]))):
        return None
    env = {name: value for name, value in os.environ.items() if not name.startswith("BREAKER_RUN_")}
    home = make_user_folder()
    with tempfile.TemporaryFile() as stdin, (home / "notify.log").open("wb") as log:
        stdin.write(compact(record).encode() + b"\n")
        stdin.seek(0)
        return subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=home,
            env=env | {NOTICE: str(record["reason"])},
            stdin=stdin,
            stdout=log,
            stderr=log,
            **processes.apart(),
        )


def test(config: Config) -> str:
    """Send a notice, and wait to see how that went."""
    record = {
        "event": "test",
        "time": format_time(time.time()),
        "reason": "This is a test of breaker's notice.",
    }
    remedy = "`breaker config set --user notify.command COMMAND`"
    if not (process := send(config, record)):
        raise BreakerError(f"This machine has no desktop notification. Give breaker a command with {remedy}.")
    what = "Your notify.command" if config.notify_command else "The desktop's notification"
    try:
        status = process.wait(_TEST_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        raise BreakerError(
            f"{what} did not end in {_TEST_SECONDS} seconds. Change it with {remedy}."
        ) from None
    if status:
        said = quote((make_user_folder() / "notify.log").read_text(errors="replace"), 300)
        raise BreakerError(f"{what} exited with {status}{said and ': '}{said}. Change it with {remedy}.")
    return f"{what} ran with a test notice."


def _is_first(incident: Incident, context: Context) -> bool:
    """A cap that stops one session after another is one piece of news."""
    if incident.scope not in _MANY_SESSIONS:
        return True
    run = os.environ.get("BREAKER_RUN_LOG", "") if incident.scope is Scope.RUN else ""
    kind = f"notified {incident.action} {incident.trouble.subject} {run}"
    return user_store.claim(kind, context.now, until=context.now + _QUIET_SECONDS)
