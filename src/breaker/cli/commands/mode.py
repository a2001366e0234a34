from typing import Annotated

import typer

from breaker.cli.options import current_project
from breaker.cli.output import show_lines
from breaker.views.steering import mode

PANEL = "Steer"


def command(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[MODE]",
            help="For loops: warn or brake. For fatigue: suggest, observe or auto.",
            autocompletion=lambda: list(mode.NAMES),
        ),
    ] = None,
) -> None:
    """Show the loop mode and the fatigue mode, or set one.

    Example: breaker mode brake
    """
    project = current_project()
    show_lines(mode.choose(project, name) if name else mode.show(project))
