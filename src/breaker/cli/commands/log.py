import json
import time
from typing import Annotated

import typer

from breaker.audit import incidents
from breaker.cli.options import Json, Session, Since, current_project
from breaker.cli.output import show_lines
from breaker.model.incidents import NAMES
from breaker.views.layout import Line
from breaker.views.times import parse_since
from breaker.views.watching import log

PANEL = "Look"


def command(
    session: Session = None,
    detectors: Annotated[
        list[str] | None,
        typer.Option(
            "--detector",
            metavar="D1..D6",
            help="Only this detector; repeatable.",
            autocompletion=lambda: list(NAMES.items()),
        ),
    ] = None,
    since: Since = None,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit",
            "-n",
            min=0,
            metavar="N",
            help=f"The latest N, or 0 for all. By default {log.DEFAULT_LIMIT}; with --json, all.",
        ),
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Keep printing new incidents.")] = False,
    as_json: Json = False,
) -> None:
    """List incidents with their evidence, the repeats of an episode folded.

    Example: breaker log --since 12h --detector D2
    """
    project, now = current_project(), time.time()
    wanted = incidents.Filter(
        session=session or "",
        detectors=list(map(incidents.parse_detector, detectors or [])),
        since=parse_since(since, now),
    )
    follower = incidents.Follower(project, wanted) if follow else None
    if as_json:
        for entry in incidents.latest_entries(project, wanted, limit or 0):
            print(json.dumps(entry), flush=True)
    else:
        show_lines(log.log(project, now, wanted, log.DEFAULT_LIMIT if limit is None else limit))
    for incident in follower or ():
        if as_json:
            print(json.dumps(incident.entry), flush=True)
        else:
            show_lines([Line(), *log.describe(incidents.Episode(incidents=[incident]), time.time())])
