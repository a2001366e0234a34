from collections.abc import Iterator
from typing import Annotated

from breaker.audit.lookup import find_session, name_of, project_with
from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Argument, Caller, Session
from breaker.store import pause as pauses
from breaker.views.hints import for_project
from breaker.views.layout import Block, Line
from breaker.views.times import moment, parse_duration

_DURATION = Argument("DURATION", "Such as 90s, 30m or 2h. Without it, until `breaker resume`.")


def pause(
    caller: Caller, duration: Annotated[str | None, _DURATION] = None, session: Session = None
) -> Iterator[Block]:
    """Let every call through for a while, in this project or one session.

    Example: breaker pause 30m
    """
    caller.require_person("pause")
    project, now = project_with(session, caller.project) if session else caller.project, caller.now
    until = None if duration is None else now + parse_duration(duration)
    paused = pauses.EVERY_SESSION if session is None else find_session(project, session).session
    pauses.save(project, pauses.active(project, now) | {paused: until})
    whom = f"session {name_of(paused, project)}" if paused else f"every session in {project}"
    end = moment(until, now) if until else for_project("`breaker resume`", project, caller.project)
    yield Line(f"Paused for {whom}, until {end}.")
    yield Line("Calls are still recorded, but nothing is denied, even over budget.")


COMMAND = Command(pause, Panel.STEER)
