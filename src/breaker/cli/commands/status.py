import time

from breaker.cli.options import Session, current_project
from breaker.cli.output import show_lines
from breaker.views.watching.status import status

PANEL = "Look"


def command(session: Session = None) -> None:
    """Show the mode, the goal, recent incidents and the last session's burn.

    Example: breaker status
    """
    show_lines(status(current_project(), time.time(), session or ""))
