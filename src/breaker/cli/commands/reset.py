import time
from typing import Annotated

import typer

from breaker.cli.options import Session, complete_session, current_project
from breaker.cli.output import say
from breaker.errors import BreakerError
from breaker.views.steering.reset import reset

PANEL = "Steer"


def command(
    prefix: Annotated[
        str | None,
        typer.Argument(
            metavar="ID",
            help="The session. By default the one that has tripped, else the latest.",
            autocompletion=complete_session,
        ),
    ] = None,
    session: Session = None,
) -> None:
    """Clear a session's trips and start its budgets again.

    Example: breaker reset
    """
    if prefix is not None and session is not None:
        raise BreakerError("Name the session once: `breaker reset ID`.")
    say(reset(current_project(), time.time(), session if prefix is None else prefix))
