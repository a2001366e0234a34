import time
from typing import Annotated

import typer

from breaker.cli.grid import show_rows
from breaker.cli.options import current_project
from breaker.cli.output import console, say
from breaker.views import handoff
from breaker.views.grid import grid, header
from breaker.views.times import ago

PANEL = "Look"


def command(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help='The one to show: part of its name, or "latest".')
    ] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many to list.")] = 20,
) -> None:
    """List the handoffs, newest first, or show one.

    Example: breaker handoff latest
    """
    project, now = current_project(), time.time()
    if name:
        say(handoff.find(project, name).text)
    elif found := handoff.recent(project, limit):
        rows = [[each.name, ago(each.at, now), handoff.summary(each)] for each in found]
        show_rows(grid([header("Name", "Written", "Goal"), *rows], console().width, flexible=2))
        say("`breaker handoff NAME` shows one.", "dim")
    else:
        say(handoff.NONE_YET)
