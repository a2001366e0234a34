import time
from typing import Annotated

import typer

from breaker.cli.options import current_project
from breaker.cli.output import screen_width, show_rows, show_verbatim
from breaker.views.steering import handoff

PANEL = "Look"


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help='The one to show: part of its name, or "latest".')
    ] = None,
    limit: Annotated[
        int, typer.Option("--limit", "-n", min=0, metavar="N", help="The latest N, or 0 for all.")
    ] = handoff.DEFAULT_LIMIT,
) -> None:
    """List the handoffs, newest first, or show one.

    Example: breaker handoff latest
    """
    if name:
        show_verbatim(handoff.find(current_project(), name).text)
    else:
        show_rows(handoff.listing(current_project(), time.time(), limit, screen_width()))
