import time

from breaker.cli.options import Session, current_project
from breaker.cli.output import say
from breaker.views.steering.pauses import resume

PANEL = "Steer"


def command(session: Session = None) -> None:
    """End a pause.

    Example: breaker resume
    """
    say(resume(current_project(), time.time(), session))
