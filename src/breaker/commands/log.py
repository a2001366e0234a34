import json
from collections.abc import Iterator
from typing import Annotated

from breaker.audit import incidents
from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Caller, Json, Option, Session, Since
from breaker.model.incidents import NAMES
from breaker.views.layout import Block, Fields, Line, Verbatim
from breaker.views.times import parse_since
from breaker.views.watching import log as view

_DEFAULT_LIMIT = 20
_DETECTOR = Option("--detector", "Only this detector; repeatable.", "CODE", complete=lambda: [*NAMES.items()])
_LIMIT = Option(
    "--limit",
    f"The latest N, or 0 for all. By default {_DEFAULT_LIMIT}; with --json, all.",
    "N",
    short="-n",
    name_optional=True,
)
_FOLLOW = Option("--follow", "Keep printing new incidents.", short="-f", shell_only=True)


def log(
    caller: Caller,
    session: Session = None,
    detectors: Annotated[list[str] | None, _DETECTOR] = None,
    since: Since = None,
    limit: Annotated[int | None, _LIMIT] = None,
    follow: Annotated[bool, _FOLLOW] = False,
    as_json: Json = False,
) -> Iterator[Block]:
    """List incidents with their evidence, the repeats of an episode folded.

    Example: breaker log --since 12h --detector D2
    """
    wanted = incidents.Filter(
        session=session or "",
        detectors=list(map(incidents.parse_detector, detectors or [])),
        since=parse_since(since, caller.now),
    )
    follower = incidents.Follower(caller.project, wanted) if follow else None
    if as_json:
        for entry in incidents.latest_entries(caller.project, wanted, limit or 0):
            yield Verbatim(json.dumps(entry))
    else:
        yield Fields(view.log(caller.project, caller.now, wanted, _DEFAULT_LIMIT if limit is None else limit))
    for incident in follower or ():
        if as_json:
            yield Verbatim(json.dumps(incident.entry))
        else:
            yield Fields([Line(), *view.describe(incidents.Episode(incidents=[incident]), caller.clock())])


COMMAND = Command(log, Panel.LOOK)
