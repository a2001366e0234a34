import time
from typing import Annotated

import typer

from breaker.cli.options import Session, current_project
from breaker.cli.output import say
from breaker.views.steering.pauses import pause
from breaker.views.times import parse_duration

PANEL = "Steer"


def command(
    duration: Annotated[
        str | None,
        typer.Argument(
            metavar="DURATION", help="Such as 90s, 30m or 2h. Without it, until `breaker resume`."
        ),
    ] = None,
    session: Session = None,
) -> None:
    """Let every call through for a while, in this project or one session.

    Example: breaker pause 30m
    """
    seconds = None if duration is None else parse_duration(duration)
    say(pause(current_project(), time.time(), seconds, session))
