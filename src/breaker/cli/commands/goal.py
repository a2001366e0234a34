import time
from typing import Annotated

import typer

from breaker.audit.lookup import find_session
from breaker.cli.options import Session, current_project
from breaker.cli.output import say, show_verbatim
from breaker.errors import BreakerError
from breaker.views.steering import goal

PANEL = "Steer"


def command(
    words: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="Pin this goal for every session.")
    ] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Forget all goals and start afresh.")] = False,
    session: Session = None,
) -> None:
    """Show, pin or clear the goal that agents are reminded of.

    Example: breaker goal "Make the importer accept CSV files"
    """
    if bool(words) + clear + (session is not None) > 1:
        raise BreakerError("Give one of a text to pin, --clear, or --session to show that session's goal.")
    project, now = current_project(), time.time()
    if clear:
        text, note = "", goal.clear(project)
    elif words:
        text, note = goal.pin(project, " ".join(words), now)
    else:
        text, note = goal.show(project, now, find_session(project, session).session if session else "")
    if text:
        show_verbatim(text)
    # With a goal, stdout holds it alone, for scripts.
    say(note, "quiet" if text else "", stderr=bool(text))
