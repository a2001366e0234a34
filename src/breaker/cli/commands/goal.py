import time
from typing import Annotated

import typer

from breaker.cli.options import Session, current_project
from breaker.cli.output import console, plain
from breaker.errors import BreakerError
from breaker.views import goal
from breaker.views.lookup import find_session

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
        print(text, flush=True)  # rich would turn its tabs into spaces
    # With a goal, stdout holds it alone, for scripts.
    console(stderr=bool(text)).print(plain(note, "dim" if text else ""), soft_wrap=True)
