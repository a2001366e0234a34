from collections.abc import Iterator
from typing import Annotated

from breaker.audit.lookup import by_prefix, sessions, short_id
from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Caller, session_option
from breaker.model.wording import quote
from breaker.store import pause as pauses
from breaker.views.layout import Block, Line


def resume(
    caller: Caller, prefix: Annotated[str | None, session_option(name_optional=True)] = None
) -> Iterator[Block]:
    """End a pause.

    Example: breaker resume
    """
    active = pauses.active(caller.project, caller.now)
    if prefix is None:
        pauses.save(caller.project, {})
        yield Line("Resumed: breaker is watching again." if active else "breaker is not paused.")
        return
    session = by_prefix(prefix, [*active, *(opened.session for opened in sessions(caller.project))])
    pauses.save(caller.project, {other: until for other, until in active.items() if other != session})
    if pauses.EVERY_SESSION in active:
        yield Line("The whole project is still paused. `breaker resume` without --session lifts that.")
    else:
        name = quote(short_id(session))
        yield Line(f"Resumed session {name}." if session in active else f"Session {name} is not paused.")


COMMAND = Command(resume, Panel.STEER)
