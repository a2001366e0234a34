import json
from collections.abc import Iterator
from typing import Annotated

from breaker.audit import incidents
from breaker.audit.lookup import project_with
from breaker.audit.places import every_project
from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Caller, Json, Option, Session, Since
from breaker.model.incidents import NAMES
from breaker.views.layout import Block, Fields, Verbatim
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
    everywhere: Annotated[bool, Option("--all", "Every project's incidents.", short="-a")] = False,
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
    if everywhere:
        projects = every_project(caller.project)
    else:
        projects = [project_with(session, caller.project) if session else caller.project]
    followers = [incidents.Follower(project, wanted) for project in projects if follow]

    def line(incident: incidents.Logged) -> Verbatim:
        return Verbatim(
            json.dumps(incident.entry | ({"project": str(incident.project)} if everywhere else {}))
        )

    if as_json:
        yield from map(line, incidents.latest(projects, wanted, limit or 0))
    else:
        most = _DEFAULT_LIMIT if limit is None else limit
        yield Fields(view.log(projects, caller.now, wanted, most, everywhere=everywhere))
    for incident in incidents.follow(followers):
        episode = incidents.Episode(incidents=[incident])
        yield line(incident) if as_json else Fields(view.describe([episode], caller.clock()))


COMMAND = Command(log, Panel.LOOK)
