import json
from collections.abc import Iterator
from typing import Annotated

from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Caller, Option, session_option
from breaker.views.layout import Block, Fields, Verbatim
from breaker.views.watching import status as view


def status(
    caller: Caller,
    session: Annotated[str | None, session_option(name_optional=True)] = None,
    as_json: Annotated[bool, Option("--json", "Print one line of JSON.")] = False,
) -> Iterator[Block]:
    """Show the mode, the goal, recent incidents and the last session's burn.

    Example: breaker status
    """
    wanted = session or caller.recorded_session() or ""
    if as_json:
        yield Verbatim(json.dumps(view.as_json(caller.project, caller.now, wanted)))
    else:
        yield Fields(view.status(caller.project, caller.now, wanted))


COMMAND = Command(status, Panel.LOOK)
