from collections.abc import Iterator
from typing import Annotated

from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Caller, session_option
from breaker.views.layout import Block, Fields
from breaker.views.watching import status as view


def status(
    caller: Caller, session: Annotated[str | None, session_option(name_optional=True)] = None
) -> Iterator[Block]:
    """Show the mode, the goal, recent incidents and the last session's burn.

    Example: breaker status
    """
    yield Fields(view.status(caller.project, caller.now, session or caller.recorded_session() or ""))


COMMAND = Command(status, Panel.LOOK)
