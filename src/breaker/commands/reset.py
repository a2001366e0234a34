from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

from breaker import session as live
from breaker.audit import glance
from breaker.audit.lookup import find_session, project_with, short_ids
from breaker.commands.command import Command, Panel
from breaker.commands.parameters import Argument, Caller, Session, complete_session
from breaker.engine.messages import way_on
from breaker.errors import BreakerError
from breaker.model.config import Config
from breaker.model.wording import quote
from breaker.store import journal, limits, roster
from breaker.views.layout import Block, Line, Tone
from breaker.views.watching.session import SHARED_SCOPES, State, circuit_of, has_tripped

_NAMED = 10
_ID = Argument(
    "ID", "The session. By default the one that has tripped, else the latest.", complete=complete_session
)


def reset(
    caller: Caller, prefix: Annotated[str | None, _ID] = None, named: Session = None
) -> Iterator[Block]:
    """Clear a session's trips and start its budgets again.

    Example: breaker reset
    """
    if prefix is not None and named is not None:
        raise BreakerError("Name the session once: `breaker reset ID`.")
    caller.require_person("reset")
    project, now = caller.project, caller.now
    prefix = next((each for each in (prefix, named, caller.recorded_session()) if each is not None), None)
    if prefix is not None:
        project = project_with(prefix, project)
        opened = find_session(project, prefix)
        harness, session_id = opened.harness, opened.session
    elif not caller.session and (meant := _meant(project, limits.load(project).config, now)):
        harness, session_id = meant.harness, meant.id
    else:
        yield Line(
            "This session has nothing to reset."
            if caller.session
            else "This project has no session to reset."
        )
        return
    live.reset(project, harness, session_id, now)
    yield Line(f"Reset {quote(f'{harness} session {session_id}')}.")
    yield from _what_next(project, harness, session_id, now)


def _what_next(project: Path, harness: str, session_id: str, now: float) -> Iterator[Line]:
    done, config = "Its trips are cleared and its budgets start again.", limits.load(project).config
    seen = glance.glance(journal.path_of(project, harness, session_id), config)
    found = seen and circuit_of(seen, config, now)
    if found and found.state is State.HALTED and found.scope in SHARED_SCOPES:
        yield Line(done)
        yield Line(f"But it is still {found.line.text}", Tone.WARNING, remedy=way_on(found.scope))
    else:
        yield Line(f"{done} Send the agent a prompt to go on.")


def _meant(project: Path, config: Config, now: float) -> glance.Glance | None:
    """The session that was stopped, else the latest. A wrong guess would give a runaway a new budget."""
    recent = glance.lately(project, config, now, roster.DAY)
    stopped = list(islice((seen for seen in recent if has_tripped(seen, config, now)), _NAMED))
    running = [seen for seen in stopped if seen.is_running(now)]
    if len(running) > 1:
        names = ", ".join(map(quote, short_ids((seen.id for seen in running), project).values()))
        raise BreakerError(f"Several running sessions have tripped: {names}. Name one: `breaker reset ID`.")
    return next(iter(running + stopped), None) or glance.latest(project, config)


COMMAND = Command(reset, Panel.STEER)
