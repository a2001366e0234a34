from collections.abc import Iterator
from typing import Annotated

from breaker.audit.lookup import by_prefix, name_of, project_with, sessions
from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Caller, session_option
from breaker.store import pause as pauses
from breaker.views.hints import for_project
from breaker.views.layout import Block, Line


def resume(
    caller: Caller, prefix: Annotated[str | None, session_option(name_optional=True)] = None
) -> Iterator[Block]:
    """End a pause.

    Example: breaker resume
    """
    project = project_with(prefix, caller.project) if prefix else caller.project
    active = pauses.active(project, caller.now)
    if prefix is None:
        pauses.save(project, {})
        yield Line("Resumed: breaker is watching again." if active else "breaker is not paused.")
        return
    session = by_prefix(prefix, [*active, *(opened.session for opened in sessions(project, prefix))])
    pauses.save(project, {other: until for other, until in active.items() if other != session})
    if pauses.EVERY_SESSION in active:
        command = for_project("`breaker resume`", project, caller.project)
        yield Line(f"The whole project is still paused. {command} without --session lifts that.")
    else:
        name = name_of(session, project)
        yield Line(f"Resumed session {name}." if session in active else f"Session {name} is not paused.")


COMMAND = Command(resume, Panel.STEER)
