import json
from collections.abc import Iterator
from typing import Annotated

from breaker import harnesses
from breaker.audit.sessions import known_sessions
from breaker.commands.command import Command, Panel
from breaker.commands.parameters import (
    HARNESS,
    Argument,
    Caller,
    Json,
    Option,
    Since,
    chosen_harnesses,
    complete_session,
)
from breaker.views.audits import sessions as view
from breaker.views.layout import Block, Verbatim
from breaker.views.times import parse_since
lazy from breaker.views.audits import session_detail  # it brings the engine, which a list does not need

_ID = Argument("[ID]", "Show this session's timeline; a prefix will do.", complete=complete_session)
_ALL = Option("--all", "Every project's sessions, from the harnesses' transcripts.", short="-a")


def sessions(
    caller: Caller,
    id: Annotated[str | None, _ID] = None,
    everywhere: Annotated[bool, _ALL] = False,
    since: Since = None,
    harness: Annotated[list[str] | None, HARNESS] = None,
    as_json: Json = False,
) -> Iterator[Block]:
    """List sessions with their calls, tokens, dollars and incidents, or show one.

    Example: breaker sessions --all --since 7d
    """
    if id is not None:
        with caller.reading() as progress:
            found = session_detail.find(caller.project, id, everywhere, progress)
        if as_json:
            yield Verbatim(json.dumps(session_detail.as_json(found)))
        else:
            yield from session_detail.detail(found, caller.now, caller.width)
        return
    start = parse_since(since, caller.now)
    with caller.reading() as progress:
        every = known_sessions(caller.project, everywhere=everywhere, progress=progress)
    names = dict.fromkeys([*harnesses.NAMES, *(known.summary.harness for known in every)])
    wanted = chosen_harnesses(harness or ["all"], list(names))
    chosen = [known for known in every if known.summary.ended >= start and known.summary.harness in wanted]
    if as_json:
        yield from (
            Verbatim(json.dumps(row))
            for row in map(view.as_json, chosen, view.places_of(chosen), strict=True)
        )
    else:
        yield from view.listing(chosen, every, everywhere, caller.now, caller.width)


COMMAND = Command(sessions, Panel.LOOK)
