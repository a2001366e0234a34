import json
import time
from typing import Annotated

import typer

from breaker import harnesses
from breaker.audit.sessions import known_sessions
from breaker.cli.options import Harnesses, Json, Since, chosen_harnesses, complete_session, current_project
from breaker.cli.output import screen_width, show_rows
from breaker.cli.progress import reading
from breaker.views.audits import sessions
from breaker.views.times import parse_since

PANEL = "Look"


def command(
    id: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]",
            help="Show this session's timeline; a prefix will do.",
            autocompletion=complete_session,
        ),
    ] = None,
    everywhere: Annotated[
        bool, typer.Option("--all", "-a", help="Every project's sessions, from the harnesses' transcripts.")
    ] = False,
    since: Since = None,
    harness: Harnesses = None,
    as_json: Json = False,
) -> None:
    """List sessions with their calls, tokens, dollars and incidents, or show one.

    Example: breaker sessions --all --since 7d
    """
    project, now, width = current_project(), time.time(), screen_width()
    if id is not None:
        from breaker.views.audits import session_detail

        with reading() as progress:
            known, timeline = session_detail.find(project, id, everywhere, progress)
        if as_json:
            print(json.dumps(session_detail.as_json(known, timeline)))
        else:
            show_rows(session_detail.detail(known, timeline, now, width))
        return
    start = parse_since(since, now)
    with reading() as progress:
        every = known_sessions(project, everywhere=everywhere, progress=progress)
    names = dict.fromkeys([*harnesses.NAMES, *(known.summary.harness for known in every)])
    wanted = chosen_harnesses(harness or ["all"], list(names))
    chosen = [known for known in every if known.summary.ended >= start and known.summary.harness in wanted]
    if as_json:
        for known in chosen:
            print(json.dumps(sessions.as_json(known)))
    else:
        show_rows(sessions.listing(chosen, every, everywhere, now, width))
